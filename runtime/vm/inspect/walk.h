/* The stack walker: a thread's Scheme frames, and its calls to and from C, innermost first.
 *
 *     for (walker step = walk_own(cx); walk_next(&step);) { ... step.kind ... }
 *
 * The walked thread must be the calling thread, or be held. The walker neither allocates nor polls;
 * its user may do both, but must run no Scheme code meanwhile. */
#ifndef RUNTIME_VM_INSPECT_WALK_H
#define RUNTIME_VM_INSPECT_WALK_H

#include "runtime/vm/stack/frame.h"
#include "runtime/vm/state/vm-thread.h"

typedef enum {
    WALK_START,   /* a new walker's state; walk_next never gives it */
    WALK_FOREIGN, /* the foreign call that `owner` is in */
    WALK_SCHEME,
    WALK_TAIL, /* stands in for a frame that a tail call into a built-in procedure replaced */
    WALK_ENTRY /* C code called `owner`, so the host's frames come here */
} walk_kind;

typedef struct {
    walk_kind kind;
    const activation *owner;

    const code *body; /* `body` and `pc` are for WALK_SCHEME and WALK_TAIL */
    const unit *pc;   /* an address within the current instruction, for site_at */
    frame at;         /* for WALK_SCHEME; it may lie in a continuation's segment */
    value callee;     /* for WALK_FOREIGN: a procedure, or #f if the runtime made the call */

    /* For WALK_ENTRY: the activation whose foreign call led here, or NULL. */
    const activation *outer;

    /* Private to the walker. */
    resume_point below;
    bool replaced_given;
} walker;

/* Starts a walk from an open activation outward. A walk from NULL is empty. */
static inline walker walk_from(const activation *first) {
    return (walker){.kind = WALK_START, .owner = first};
}

/* Starts a walk of the calling thread, from its current activation. */
static inline walker walk_own(const context *cx) {
    return walk_from(current_activation(cx));
}

/* The entry in which a held thread is running Scheme code or making a foreign call; NULL for an
 * idle thread. */
const vm_entry *innermost_entry(const vm_thread *thread);

static inline const activation *innermost_activation(const vm_thread *thread) {
    const vm_entry *entry = innermost_entry(thread);
    return entry != NULL ? entry->current : NULL;
}

/* Advances to the next step; false after the last.
 *
 * A callback under a foreign call that was declared an event loop is independent of the code that
 * made the call, so its activation is given no parent. The walk still continues from such a
 * callback into the event loop's caller, unless the callback is on a fiber. */
bool walk_next(walker *self);

/* Whether the code is from a user's source. */
static inline bool has_source_file(const code *body) {
    return is_true(as_node(body->source)->position.file);
}

#endif

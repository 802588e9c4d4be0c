/* The stack walker: a thread's Scheme frames, and its crossings to and from C, innermost first.
 *
 *     for (walker step = walk_own(cx); walk_next(&step);) { ... step.kind ... }
 *
 * The thread is the caller's own, or is held. The walker neither allocates nor polls; its user may
 * do both, but must run no Scheme code meanwhile. */
#ifndef RUNTIME_VM_INSPECT_WALK_H
#define RUNTIME_VM_INSPECT_WALK_H

#include "runtime/vm/stack/frame.h"
#include "runtime/vm/state/vm-thread.h"

typedef enum {
    WALK_START,   /* before an activation's first step; never given */
    WALK_FOREIGN, /* the foreign call that `owner` is in */
    WALK_SCHEME,
    WALK_TAIL, /* stands in for a frame that a tail call into a built-in procedure replaced */
    WALK_ENTRY /* C code called `owner`, so the host's frames come here */
} walk_kind;

typedef struct {
    walk_kind kind;
    const activation *owner;

    const code *body;        /* these two are for WALK_SCHEME and WALK_TAIL */
    const unit *pc;          /* some unit of the current instruction, as site_at takes it */
    frame at;                /* for WALK_SCHEME; it may lie in a continuation's segment */
    value callee;            /* for WALK_FOREIGN: a procedure, or #f if the runtime made the call */
    const activation *outer; /* for WALK_ENTRY: the one in whose foreign call it runs, or NULL */

    /* The walker's own. */
    resume_point below;
    bool replaced_given;
} walker;

/* From an open activation outward. NULL has no frames. */
static inline walker walk_from(const activation *first) {
    return (walker){.kind = WALK_START, .owner = first};
}

static inline walker walk_own(const context *cx) {
    return walk_from(current_activation(cx));
}

/* The entry that a held thread runs, or whose foreign call it is in; NULL for an idle thread. */
const vm_entry *innermost_entry(const vm_thread *thread);

static inline const activation *innermost_activation(const vm_thread *thread) {
    const vm_entry *entry = innermost_entry(thread);
    return entry != NULL ? entry->current : NULL;
}

/* False after the last step. It passes event loops too, whose callbacks have no parent. */
bool walk_next(walker *self);

/* Whether the code is from a user's source. */
static inline bool has_source_file(const code *body) {
    return is_true(as_node(body->source)->position.file);
}

#endif

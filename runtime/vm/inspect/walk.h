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

    /* `body`, `pc` and `callee_inlining` are for WALK_SCHEME and WALK_TAIL. One frame gives a step
     * for each inlined call that it is in, too: see shown_frame_of. */
    const code *body;
    inlining_number callee_inlining; /* the inlined call that this step has made, or 0 */
    const unit *pc;                  /* an address within the current instruction, for site_at */
    frame at;                        /* for WALK_SCHEME; it may lie in a continuation's segment */
    value callee; /* for WALK_FOREIGN: a procedure, or #f if the runtime made the call */

    /* For WALK_ENTRY: the activation whose foreign call led here, or NULL. */
    const activation *outer;

    /* Private to the walker. */
    resume_point below;
    bool replaced_given;
    bool after_built_in; /* the latest Scheme step was of built-in code */
} walker;

/* A frame as a user is shown it: of a procedure, or of a call that was inlined in it. */
typedef struct {
    inlining_number inlining;
    const node *lambda;
    const node *source; /* what it is evaluating */
} shown_frame;

/* The innermost frame at the instruction that contains `pc`. */
static inline shown_frame frame_at_site(const code *body, const unit *pc) {
    const site *here = site_at(body, pc);
    return (shown_frame){here->inlining, lambda_of(body, here->inlining), here->source};
}

/* The frame that has made an inlined call. */
static inline shown_frame frame_calling(const code *body, inlining_number callee) {
    const inlining *call = inlining_of(body, callee);
    return (shown_frame){call->caller, lambda_of(body, call->caller), call->call};
}

/* For a WALK_SCHEME or a WALK_TAIL. */
static inline shown_frame shown_frame_of(const walker *self) {
    return self->callee_inlining != 0 ? frame_calling(self->body, self->callee_inlining)
                                      : frame_at_site(self->body, self->pc);
}

/* The `lambda` of shown_frame_of, which is quicker to find where nothing was inlined. */
static inline const node *lambda_of_step(const walker *self) {
    return LIKELY(self->body->inlinings == NULL) ? as_node(self->body->source)
                                                 : shown_frame_of(self).lambda;
}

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

/* The environment of the innermost frame of the calling thread that is not built in, or #f. */
value calling_environment(const context *cx);

/* Whether the lambda is from a user's source. */
static inline bool has_source_file(const node *lambda) {
    return is_true(lambda->position.file);
}

static inline bool is_built_in_lambda(const node *lambda) {
    return !is_true(lambda->parts[LAMBDA_HOME]);
}

#endif

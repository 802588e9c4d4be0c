/* An activation is one run of Scheme code on a Scheme stack of its own. The VM opens an activation
 * for each call from the host, each call from the runtime's own C code, and the body of each
 * `reset`.
 *
 * Activations are malloc'd and pooled. An activation changes only while its thread is managed, or
 * while another thread holds it with foster_thread_hold_others. */
#ifndef RUNTIME_VM_STATE_ACTIVATION_H
#define RUNTIME_VM_STATE_ACTIVATION_H

#include "runtime/bytecode/code.h"
#include "runtime/os/floating.h"
#include "runtime/value/sandbox.h"
#include "runtime/vm/state/entry-kind.h"
#include "runtime/vm/state/transfer.h"

typedef struct activation activation;
typedef struct vm_entry vm_entry;

/* ---- The parts that every run uses ---- */

/* The interpreter's registers, as saved at the latest point at which the thread could stop. */
typedef struct {
    value *fp;      /* the top frame; NULL while no Scheme code runs */
    const unit *pc; /* just past its current instruction's opcode, or past the whole of a call */

    /* A call that a slow path is making from the top frame: the callee is window[0], and `count`
     * arguments follow it. NULL if there is no such call. */
    value *window;
    size_t count;
    bool tail;
} saved_registers;

/* Who opened the activation. */
typedef struct {
    entry_kind kind;
    value kept;           /* a root for the opener's own use; see activation_keep */
    const void *c_caller; /* for a callback: its C arguments, as an incoming_call */
} activation_origin;

typedef struct {
    saved_registers saved;
    activation_origin origin;
} activation_run;

/* ---- The parts that a simple callback leaves alone ---- */

typedef struct {
    /* The enclosing activation of the same entry. For an entry's first activation, it is instead
     * the activation whose foreign call led to the entry, or NULL if there is none. */
    activation *parent;
    uint32_t children; /* how many open activations have this activation as their parent */
    uint32_t depth;    /* how many ancestors it had when it was opened */
    bool confirmed;    /* the C unwinder has shown that it is under its parent's foreign call */
} nesting_state;

/* Marks a foreign call's place on the C stack. This struct lies in the C frame that makes the
 * call. */
typedef struct {
    activation *caller;
    bool is_light; /* whether light code made the call, and so will go on after it */
} foreign_call;

/* The foreign call that an activation is making. Between calls the first four fields are as a call
 * from machine code needs them, so that such a call sets only `call`, and leaves nothing to reset.
 */
typedef struct {
    const foreign_call *call; /* NULL if the activation is making no foreign call */
    void *return_address;     /* into the C function that made the call; NULL for machine code */
    value kept;               /* what must stay alive until the call returns */
    bool is_event_loop;       /* callbacks under this call do not become its children */

    /* The activation's parameter bindings, saved when it opens a child in its own entry. Otherwise
     * its bindings are in the context. */
    value parameters;
} outgoing_call;

/* The dynamic environment: two lists, innermost first, that (foster private control) maintains. */
typedef struct {
    value handlers; /* the exception handlers; the list may end in a handler_mark */
    value winds;    /* the dynamic-winds that have been entered and not left */
} dynamic_state;

/* Frames that a continuation's capture has moved to the heap; see stack/frame.h. */
typedef struct segment segment;

/* A frame in a segment, named by the index at which its callee's frame would begin. */
typedef struct {
    const segment *segment; /* NULL if there is no frame: a return ends the activation */
    size_t top;
} resume_point;

typedef struct {
    resume_point below; /* where a return from the stack's lowest frame goes */
    uint64_t serial;    /* identifies the activation to its continuations; 0 until needed */
    bool delimited;     /* the activation is the body of a `reset` */
    bool captured;      /* a continuation may yet re-enter the activation */
} continuation_state;

typedef struct {
    size_t charged;   /* the bytes that the stack counts toward the heap limit */
    bool overflowing; /* the stack has overflowed, so handlers may use the extra room */
} stack_usage;

/* The time that is left for dynamic-wind cleanups after an abort, in nanoseconds on foster_clock.
 * See deadline/cleanup-allowance.h. A child starts with a copy of its parent's. */
typedef struct {
    int64_t end;          /* when the allowance runs out; FOSTER_NEVER until an abort begins */
    int64_t spent;        /* what children's cleanups have used since the deadline passed */
    int64_t left_at_turn; /* what was left when the current turn began */
    int64_t poll_due;     /* when the next poll is due; any delay past this is refunded */
    int64_t grace_end;    /* when the grace period ends; zero if it has not begun */
    int64_t refunded;     /* the sum of the delays that have been refunded */
    bool extended;        /* the allowance has had its only extension */
} allowance;

typedef struct {
    int64_t time;     /* on foster_clock: the earliest of its own deadline and its ancestors' */
    uint32_t depth;   /* the depth of the activation that set that deadline */
    bool interrupted; /* an interrupt set this deadline */
    allowance cleanup;
} deadline_state;

/* clang-format off */
#define NO_DEADLINE {.time = FOSTER_NEVER, .cleanup = {.end = FOSTER_NEVER, .poll_due = FOSTER_NEVER}}
/* clang-format on */

typedef struct {
    transfer ending; /* the transfer for which the activation is running dynamic-wind cleanups */
    bool aborting;   /* that transfer is an abort, which no cleanup can cancel */

    /* Failures of the callbacks under the activation's foreign call, to be acted on when that call
     * returns. */
    transfer pending;      /* a transfer that left such a callback */
    foster_status refusal; /* why such a callback could not enter; otherwise FOSTER_OK */
} failure_state;

/* When a user's code tail-calls a built-in procedure, the callee replaces the user's frame. This
 * records the latest frame that was replaced in that way. A backtrace shows that frame, so that an
 * error in the built-in procedure has a place in the user's code. */
typedef struct {
    const code *body; /* NULL if there has been no such call */
    const unit *instruction;
    const unit *return_address; /* identifies the callee's frame, which inherited it */

    /* Every stack's lowest frame has the same return address. To tell such frames apart, this field
     * has the resume_identity of the resume point that the replaced frame would return to. */
    uintptr_t below;
} replaced_frame;

typedef struct {
    replaced_frame replaced;
    value host_frames; /* #f, or the box of C frames that traces share; see inspect/backtrace.h */
} trace_state;

/* The collector scans only the innermost span of the runtime's C frames. So when the runtime's own
 * C code opens an activation, the C frames that wait for the activation are copied to the heap, and
 * the copy is a root. */
typedef struct {
    const void *copy; /* NULL if the runtime's C code did not open this activation */
    /* The C stack above this address has been copied, for this activation or an ancestor. NULL if
     * nothing has been copied. */
    const char *bound;
} copied_c_frames;

/* See deadline/sandbox-call.h for the first field, and sandbox/memory.c for the others. */
typedef struct {
    sandbox *settled;     /* the sandbox among whose `calls` the activation is counted, or NULL */
    size_t grace;         /* bytes that C code may allocate beyond the sandbox's room */
    bool is_on_probation; /* the grace is for a running primitive, and ends at the next poll */
    bool has_had_refund;  /* its deadline has been put back for a measurement */
} sandbox_call;

typedef struct {
    nesting_state nesting;
    outgoing_call foreign;
    dynamic_state dynamic;
    continuation_state continuation;
    stack_usage stack;
    deadline_state deadline;
    failure_state failure;
    trace_state trace;
    copied_c_frames c_frames;
    sandbox_call sandboxed;
    uint32_t inhibitions; /* its bindings of GC-inhibit; closing it undoes any that remain */
} activation_state;

/* ---- The whole ---- */

/* Nothing of one run may reach the next run that takes the activation from the pool. So
 * run/activation-lifetime.h resets `run` and `state`, each as a whole, and a new field belongs in
 * one of those two. The exceptions are `floating` and `sandbox`, which the same file clears
 * separately. */
struct activation {
    /* These four fields outlast a run. */
    value *stack, *limit;
    vm_entry *entry; /* the entry that it is part of */
    activation *next_spare;

    /* `floating` is true once need_floating has been called in this run. Only then is
     * `outer_floating` valid: it is the floating-point environment that need_floating found.
     * Closing the activation restores that environment and clears `floating`. If the entry was
     * abandoned, as by a longjmp, the flag is cleared but nothing is restored. */
    bool floating;
    floating_state outer_floating;

    sandbox *sandbox; /* the one that it runs in, or NULL */

    /* `run` is zeroed at every close, so it must stay small. Past 64 bytes GCC would use `rep
     * stos`, which takes 12 ns to start. */
    activation_run run;

    /* `state` is too large to reset after every callback. So it is read-only, and the way to write
     * to it is modify(), which records that a reset is needed. Only run/activation-lifetime.h
     * and a foreign call from machine code bypass that, for fields that they reset themselves. */
    bool is_modified;
    union {
        const activation_state state;
        activation_state state_for_modify;
    };
};

/* Gives write access to the activation's `state`, and marks it for a reset at the close. */
static inline activation_state *modify(activation *self) {
    self->is_modified = true;
    return &self->state_for_modify;
}

static inline activation *parent_of(const activation *self) {
    return self->state.nesting.parent;
}

/* Whether the activation has a parent that is on the other side of a sandbox's boundary. */
static inline bool crosses_boundary(const activation *self) {
    return parent_of(self) != NULL && parent_of(self)->sandbox != self->sandbox;
}

static inline bool is_in_foreign_call(const activation *self) {
    return self->state.foreign.call != NULL;
}

/* Where the activation's foreign call lies on the C stack; 0 if it is making none. */
static inline uintptr_t foreign_call_address(const activation *self) {
    return (uintptr_t)self->state.foreign.call;
}

/* Ends the link between an activation and its parent, which it must have. */
static inline void detach_from_parent(activation *self) {
    modify(parent_of(self))->nesting.children--;
    modify(self)->nesting.parent = NULL;
}

/* Saves the floating-point environment, and switches to the default one. Call it for the current
 * activation before anything that may compute with doubles. The switch costs as much as all the
 * rest of a small callback, so a run that needs no floating point does not make it. */
static inline void need_floating(activation *self) {
    if (UNLIKELY(!self->floating)) {
        self->floating = true;
        floating_enter(&self->outer_floating);
    }
}

/* Keeps a value or a heap pointer alive until the activation closes, or until the next call of this
 * function replaces it. */
static inline void activation_keep(activation *self, value kept) {
    self->run.origin.kept = kept;
}

#endif

/* The VM's state: each thread's, each entry's, and each activation's. All are malloc'd, and change
 * only while their thread is managed. */
#ifndef RUNTIME_VM_STATE_STATE_H
#define RUNTIME_VM_STATE_STATE_H

#include "runtime/code/code.h"
#include "runtime/os/errors.h"
#include "runtime/os/floating.h"
#include "runtime/vm/state/crossing.h"

/* The embedder's bits in a thread's request word, after REQUEST_ALARM. */
enum {
    REQUEST_THUNKS = FOSTER_REQUEST_USER << 1,
    REQUEST_SAMPLE = FOSTER_REQUEST_USER << 2,
    REQUEST_AFRESH = FOSTER_REQUEST_USER << 3,   /* see interpret_afresh */
    REQUEST_UNINHIBIT = FOSTER_REQUEST_USER << 4 /* see stale_inhibitions */
};

typedef struct vm_entry vm_entry;
typedef struct vm_thread vm_thread;

/* Frames that a capture moved to the heap. */
typedef struct segment segment;

/* Where a return goes on: the return address is the slot before `top`. */
typedef struct {
    const segment *segment; /* NULL for the end of the activation */
    size_t top;
} resume_point;

typedef enum {
    TRANSFER_NONE,
    TRANSFER_RAISE,    /* no handler has seen it yet */
    TRANSFER_UNCAUGHT, /* every handler has */
    TRANSFER_ESCAPE,
    TRANSFER_EXIT,
    TRANSFER_ABORT /* an interrupt or a deadline */
} transfer_kind;

/* Control on its way out of an activation. It is no heap object, since the heap may be full. */
typedef struct transfer {
    transfer_kind kind;
    bool reported;
    value raised; /* or exit's argument; ABSENT for an escape that no raise caused */
    value trace;
    value continuation, result; /* an escape's */
    value verdict;              /* what a hold made of it, or NULL */
    uint32_t depth;             /* of the outermost activation that an abort ends */
} transfer;

static inline bool is_raise(const transfer *what) {
    return what->kind == TRANSFER_RAISE || what->kind == TRANSFER_UNCAUGHT;
}

/* Stands in a context's `condition` for its entry's transfer. */
#define TRANSFERRING CONSTANT(7)

/* What a primitive may ask the VM to do in its place, by returning CONTROLLING. */
typedef enum {
    CONTROL_APPLY,        /* call the procedure on a list */
    CONTROL_APPLY_VALUES, /* or on multiple values */
    CONTROL_CAPTURE,      /* or on the current continuation */
    CONTROL_DELIMIT,      /* or on nothing, in a nested activation */
    CONTROL_SUSPEND,      /* or, from outside that activation, on the rest of it */
    CONTROL_CATCH,        /* call a guard's continuation; the argument is (result . raised) */
    CONTROL_LEAVE         /* end the activation, whose winds have run */
} control_kind;

typedef struct {
    control_kind kind;
    value procedure, argument;
} control;

#define CONTROLLING CONSTANT(8)

/* The latest tail call from a user's code into a built-in procedure. It stands in for the frame
 * that the call replaced, so that an error there still has a place. */
typedef struct {
    value callee_return;
    const code *caller;
    const unit *pc;
    uintptr_t below; /* tells lowest frames apart, which share a return address; see mark_of */
} tail_note;

/* It stands for the point's segment, and does not keep that alive. */
static inline uintptr_t mark_of(resume_point point) {
    return ~(uintptr_t)point.segment;
}

/* See allowance.h. A child starts with its parent's. */
typedef struct {
    int64_t end;          /* FOSTER_NEVER until an abort has begun */
    int64_t spent;        /* by the cleanups of children, since the deadline passed */
    int64_t left_at_turn; /* what was left as the current turn began */
    int64_t poll_due;     /* time after this, until the next poll, is a delay and is not charged */
    int64_t grace_end;    /* zero outside a grace period */
    int64_t excused;      /* the sum of the delays */
    bool extended;
} allowance;

/* One run of Scheme code, with a stack of its own: an entry from C, a call from the runtime's own C
 * code, or the body of a reset. */
struct activation {
    value *stack, *limit;
    size_t charged; /* the bytes that it counts toward the heap limit */

    /* The top frame, as of the latest point at which the thread could stop. `pc` is past the first
     * unit of the current instruction. `fp` is NULL while no Scheme code runs. */
    value *fp;
    const unit *pc;

    /* A call that is being made the slow way: the callee, and then its arguments. Or NULL. */
    value *window;
    size_t count;
    bool tail;

    resume_point below;
    value handlers, winds;
    value parameters; /* in force while another activation runs; otherwise the context has them */
    tail_note note;
    value kept, kept_for_call;
    value host_frames;       /* #f, or the box that its traces share; see backtrace.h */
    const void *span_copy;   /* the C frames that called it, if they are the runtime's */
    const char *copied_from; /* its copy and its ancestors' have all the frames above; or NULL */

    transfer ending;  /* what it is running its winds for */
    transfer pending; /* what waits for its foreign call to return */

    /* Of a callback that could not enter under that call. */
    foster_status refusal;

    vm_entry *vm;       /* that it is part of */
    activation *parent; /* an earlier one of that entry, or the one whose foreign call that is in */
    activation *next;   /* among its thread's spare ones */
    uint32_t children, depth;
    uint32_t inhibitions;     /* of collection, that it has bound; they end with it at the latest */
    const foreign_call *call; /* that it is in, or NULL */
    void *call_site;          /* in the function that made that call */
    uint64_t serial;          /* names it to its continuations; 0 until one needs that */
    int64_t deadline;         /* its own or an ancestor's, whichever is first */
    uint32_t deadline_depth;  /* that activation's */
    entry_kind kind;
    bool delimited, event_loop;
    bool confirmed; /* the unwinder has seen that it runs under its parent's foreign call */
    bool captured, overflowing, interrupted, aborting;

    /* It may differ from a clean one. Until a slow path, a primitive or a native has run in it,
     * only its top frame and `kept` do. */
    bool dirty;
    bool floating; /* it has saved the host's floating-point state, and set Scheme's */
    floating_state host_floating;

    allowance cleanup;
};

/* One entry from C, with the activations that it opens. C frames hold its context across a foreign
 * call, so it goes wherever those frames go: to another thread, if they are a fiber's. */
struct vm_entry {
    context cx; /* first, so that the one converts to the other */
    activation *current;
    vm_thread *thread; /* on a fiber, it may be gone during a foreign call, and so may cx.thread */
    const char *span_base;
    vm_entry *next, **link; /* in one of its thread's lists, or in fiber.c's table */
    transfer transfer;
    control control;
    uint32_t inhibitions; /* all its activations' */
    bool dormant;
    bool on_fiber; /* on any stack but its thread's own */

    /* These are for an entry on a fiber. */
    struct {
        uint64_t thread_id;     /* of the thread that it last ran on */
        const char *first_base; /* the span base of the outermost entry on this fiber */
        uint64_t scope;         /* the innermost that is open in its foreign call, or 0 */
        value mutexes;          /* a list that has each one that it keeps; see mutex.h */
        bool moved;             /* it began on another thread */

        /* The latest failure of a call that the host made within its foreign call. */
        foster_status status;
        value raised;
    } fiber;

    activation base; /* its first */
};

/* A thread's tally is how many spare entries it has, plus this for each entry that it has made. An
 * entry takes a spare, so one addition counts both. */
enum { TALLY_ENTRY = 1 << 8 };

struct vm_thread {
    thread_values values; /* first, so that the one converts to the other */
    foster_thread *record;
    vm_entry *current; /* while it is outside, that one may have closed or moved */

    /* Of the entries on its own stack. */
    vm_entry *open;    /* newest first */
    vm_entry *dormant; /* in foreign calls that seem to have been abandoned */
    uint32_t pins;     /* while this is not zero, no other thread may take one of those */

    vm_entry *spare;
    uint64_t tally;
    activation *spare_activations;
    uint32_t spare_activation_count;

    uint32_t stale_inhibitions; /* bound by entries that another thread has since taken */
    int *errors;                /* see runtime/os/errors.h */

    /* What errno is as a foreign call begins, and was as the last one ended. The runtime's own
     * calls of the system come in between, so errno itself would not do. */
    sys_errors foreign_errors;

    uint64_t scope;       /* the host's innermost, or 0 */
    uint64_t traces_seen; /* stress's unique ones, as of its latest cleanup that ran out of time */
    uint64_t trace_time;  /* the nanoseconds that it has spent on traces */
    value thunks;         /* from interrupt_thread_with, oldest first */
    struct scheme_thread *identity; /* NULL until it is asked for; maybe an earlier world's */
    uint64_t id;
    _Atomic int64_t alarm; /* when the timer is to make a request of it */
};

static inline vm_entry *vm_of(const context *cx) {
    return (vm_entry *)cx;
}

static inline vm_thread *thread_of(const context *cx) {
    return vm_of(cx)->thread;
}

/* The entry in whose foreign call this one runs, or NULL. */
static inline vm_entry *outer_entry(const vm_entry *vm) {
    return vm->base.parent != NULL ? vm->base.parent->vm : NULL;
}

/* Its parent, if that is part of the same entry; otherwise NULL. */
static inline activation *outer_in_entry(const activation *self) {
    return self != &self->vm->base ? self->parent : NULL;
}

static inline void link_entry(vm_entry *vm, vm_entry **list) {
    vm->next = *list;
    vm->link = list;
    if (vm->next != NULL) {
        vm->next->link = &vm->next;
    }
    *list = vm;
}

static inline void unlink_entry(const vm_entry *vm) {
    *vm->link = vm->next;
    if (vm->next != NULL) {
        vm->next->link = vm->link;
    }
}

static inline bool is_requested(const vm_thread *thread, uint32_t bits) {
    return (atomic_load_explicit(&thread->record->request, memory_order_relaxed) & bits) != 0;
}

static inline bool on_own_stack(const vm_thread *thread, const void *address) {
    const foster_stack stack = thread->record->stack;
    return (uintptr_t)address >= (uintptr_t)stack.low && (uintptr_t)address < (uintptr_t)stack.high;
}

static inline void withdraw_request(const vm_thread *thread, uint32_t bits) {
    atomic_fetch_and(&thread->record->request, ~bits);
}

/* Comes before anything that may compute with doubles. Switching that state costs as much as all
 * the rest of a small callback, so one that has no use for it does not. */
static inline void need_floating(activation *self) {
    if (UNLIKELY(!self->floating)) {
        self->dirty = true;
        self->floating = true;
        floating_enter(&self->host_floating);
    }
}

/* Stores the transfer, and returns FAILED. */
static inline value fail_by_transfer(context *cx, transfer what) {
    vm_of(cx)->transfer = what;
    cx->condition = TRANSFERRING;
    return FAILED;
}

static inline value ask_for_control(context *cx, control_kind kind, value procedure,
                                    value argument) {
    vm_of(cx)->control = (control){kind, procedure, argument};
    return argument == FAILED ? FAILED : CONTROLLING;
}

#endif

/* An entry is one call from the host into Scheme, with the activations that are opened during it.
 *
 * The runtime's C frames keep a pointer to the entry's context across a foreign call. So an entry
 * goes wherever those frames go: to another thread, if they are on a fiber that the host moves. */
#ifndef RUNTIME_VM_STATE_ENTRY_H
#define RUNTIME_VM_STATE_ENTRY_H

#include "runtime/vm/state/activation.h"

typedef struct vm_thread vm_thread;

/* What a primitive may ask the VM to do in its place; see ask_for_control. */
typedef enum {
    CONTROL_APPLY,        /* call the procedure on a list of arguments */
    CONTROL_APPLY_VALUES, /* call it on multiple values */
    CONTROL_CAPTURE,      /* call it on the current continuation */
    CONTROL_DELIMIT,      /* call it with no arguments, as the body of a `reset` */
    CONTROL_SUSPEND,      /* leave that body, and call the procedure on its continuation */
    CONTROL_CATCH,        /* call a guard's continuation; the argument is (result . raised) */
    CONTROL_LEAVE         /* end the activation, whose dynamic-wind cleanups have run */
} control_kind;

typedef struct {
    control_kind kind;
    value procedure, argument;
} control;

/* The state that an entry on a fiber must carry from thread to thread. An entry on its thread's own
 * stack does not use this struct, and relies on the thread's state instead. */
typedef struct {
    uint64_t thread_id;     /* the thread that it last ran on */
    const char *first_base; /* the span base of the outermost entry on the same fiber */
    uint64_t scope;         /* the innermost reference scope open in its foreign call, or 0 */
    value mutexes;          /* includes every mutex whose `locking_entry` is this entry */
    bool moved;             /* the entry began on another thread */

    /* The latest failure of an API call that the host made during this entry's foreign call. */
    foster_status status;
    value raised;
} fiber_state;

struct vm_entry {
    context cx;          /* first, so that entry_of is a cast */
    activation *current; /* the innermost of its activations */

    /* While an entry on a fiber is in a foreign call, its thread may exit. This field and cx.thread
     * are then stale. */
    vm_thread *thread;
    const char *span_base;  /* the C stack below this address is the runtime's */
    vm_entry *next, **link; /* in one of its thread's lists, or in the fiber table */
    uint32_t inhibitions;   /* the sum of its activations' bindings of GC-inhibit */
    bool dormant;           /* it is in its thread's `dormant` list */

    /* Each of the next three fields is meaningful only under the condition beside it. */
    transfer transfer; /* cx.condition is TRANSFERRING */
    control control;   /* a primitive has just returned CONTROLLING */
    fiber_state fiber; /* on_fiber */

    /* Where machine code goes after a routine of the VM's; see runtime/native/exit/routines.h. */
    const void *onward;
    uint8_t onward_step;

    bool on_fiber; /* its C frames are on any stack but its thread's own */

    activation base; /* its first activation */
};

static inline vm_entry *entry_of(const context *cx) {
    return (vm_entry *)cx;
}

static inline activation *current_activation(const context *cx) {
    return entry_of(cx)->current;
}

/* The entry under whose foreign call `entry` runs, or NULL. */
static inline vm_entry *outer_entry(const vm_entry *entry) {
    const activation *parent = parent_of(&entry->base);
    return parent != NULL ? parent->entry : NULL;
}

/* The activation's parent, if that is part of the same entry; otherwise NULL. */
static inline activation *outer_in_entry(const activation *self) {
    return self != &self->entry->base ? parent_of(self) : NULL;
}

/* Puts the entry at the front of a list. */
static inline void link_entry(vm_entry *entry, vm_entry **list) {
    entry->next = *list;
    entry->link = list;
    if (UNLIKELY(entry->next != NULL)) {
        entry->next->link = &entry->next;
    }
    *list = entry;
}

static inline void unlink_entry(const vm_entry *entry) {
    *entry->link = entry->next;
    if (UNLIKELY(entry->next != NULL)) {
        entry->next->link = entry->link;
    }
}

/* As a context's `condition`, this means that the failure is the entry's `transfer`. */
#define TRANSFERRING CONSTANT(7)

/* Stores the transfer as the context's failure, and returns FAILED. */
static inline value fail_by_transfer(context *cx, transfer what) {
    modify(&entry_of(cx)->base); /* rules out close_simple_entry, which leaves `transfer` alone */
    entry_of(cx)->transfer = what;
    cx->condition = TRANSFERRING;
    return FAILED;
}

/* As a primitive's result, this asks the VM to carry out the entry's `control`. */
#define CONTROLLING CONSTANT(8)

/* Stores a request for the VM, and gives CONTROLLING for the primitive to return. A FAILED argument
 * is passed through. */
static inline value ask_for_control(context *cx, control_kind kind, value procedure,
                                    value argument) {
    if (argument == FAILED) {
        return FAILED;
    }
    entry_of(cx)->control = (control){kind, procedure, argument};
    return CONTROLLING;
}

#endif

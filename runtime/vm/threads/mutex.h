/* Mutexes and condition variables. A mutex whose owner has ended is abandoned by that fact alone,
 * so that a thread's exit, at which nothing may wait, need not change it. */
#ifndef RUNTIME_VM_THREADS_MUTEX_H
#define RUNTIME_VM_THREADS_MUTEX_H

#include "runtime/vm/threads/event.h"
#include "runtime/vm/threads/named.h"

#define MUTEX_UNLOCKED FALSE_VALUE
#define MUTEX_UNOWNED TRUE_VALUE

typedef struct {
    named_object head;
    value owner; /* a thread, or one of the two above */
    event freed;

    /* The open entry on a fiber that locked it, or NULL. That takes the mutex along when it moves,
     * so until it closes, the end of the owner does not abandon the mutex. */
    const struct vm_entry *_Atomic locking_entry;
} scheme_mutex;

typedef struct {
    named_object head;
    event signalled;
    _Atomic uint32_t signals; /* so far; a waiter is done once this has changed */
} condition_variable;

static inline bool is_mutex(value v) {
    return is_kind(v, KIND_MUTEX);
}

static inline scheme_mutex *as_mutex(value v) {
    return object_of(v);
}

static inline value mutex_owner(const scheme_mutex *self) {
    return __atomic_load_n(&self->owner, __ATOMIC_SEQ_CST);
}

#endif

/* Mutexes and condition variables. A mutex counts as abandoned as soon as its owner has ended. So
 * an exiting thread, which must not wait, need not change the mutexes that it owns. */
#ifndef RUNTIME_VM_THREADS_MUTEX_H
#define RUNTIME_VM_THREADS_MUTEX_H

#include "runtime/vm/threads/event.h"
#include "runtime/vm/threads/named.h"

#define MUTEX_UNLOCKED FALSE_VALUE
#define MUTEX_UNOWNED TRUE_VALUE

typedef struct {
    named_object head;
    value owner; /* a thread, MUTEX_UNLOCKED, or MUTEX_UNOWNED if locked with no owner */
    event freed;

    /* The open entry on a fiber that locked the mutex, or NULL. When that entry migrates, its new
     * thread becomes the owner. So until the entry closes, the mutex does not count as abandoned
     * even if its owner has ended. */
    const struct vm_entry *_Atomic locking_entry;
} scheme_mutex;

typedef struct {
    named_object head;
    event signalled;
    _Atomic uint32_t signals; /* a running count; a wait is over once it has changed */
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

/* Events, on which threads sleep until an object changes. A waiter counts itself in `watchers`,
 * reads `changes`, tests the object once more, and sleeps only while `changes` is still the
 * same. */
#ifndef RUNTIME_VM_THREADS_EVENT_H
#define RUNTIME_VM_THREADS_EVENT_H

#include <foster/threads-inline.h>

/* An event starts as all zeroes. Every access to it is sequentially consistent, and accesses to the
 * watched object must also be sequentially consistent, unless a lock guards that object. So either
 * the waiter sees the change, or the notifier sees the waiter. */
typedef struct {
    _Atomic uint32_t changes;
    _Atomic uint32_t watchers;
} event;

/* notify_one and notify_all neither wait nor allocate, so an exiting thread may call them. */
static inline void notify_one(event *self) {
    if (self->watchers != 0) {
        self->changes++;
        foster_wake_one(&self->changes);
    }
}

static inline void notify_all(event *self) {
    if (self->watchers != 0) {
        self->changes++;
        foster_wake_all(&self->changes);
    }
}

#endif

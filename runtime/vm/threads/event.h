/* An event is what threads sleep on until an object changes. A waiter watches it, looks at the
 * object once more, and sleeps only while the event has not changed since. */
#ifndef RUNTIME_VM_THREADS_EVENT_H
#define RUNTIME_VM_THREADS_EVENT_H

#include <foster/threads-inline.h>

/* All zeroes is a new one. Every access is sequentially consistent, as the object's own must be
 * unless a lock guards it: so either the waiter sees the change, or the changer sees the watcher.
 */
typedef struct {
    _Atomic uint32_t changes;
    _Atomic uint32_t watchers;
} event;

/* Neither waits nor allocates. */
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

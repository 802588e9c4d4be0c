/* Alarms. Each thread has one alarm, which is a time. When that time comes, the timer thread sets
 * REQUEST_ALARM for the thread. */
#ifndef RUNTIME_VM_DEADLINE_TIMER_H
#define RUNTIME_VM_DEADLINE_TIMER_H

#include "runtime/vm/state/vm-thread.h"

/* A time that is always in the past, so its alarm fires at once. An interrupt sets this
 * deadline. */
enum { ALARM_NOW = 0 };

/* The slow path of set_alarm. */
bool set_alarm_slowly(vm_thread *self, int64_t deadline);

/* Whether the deadline is earlier than the thread's alarm. An alarm that is too early is left as it
 * is: it costs one needless poll, which sets the next alarm. So a series of short calls with
 * deadlines touches no shared state. */
static inline bool needs_alarm(const vm_thread *self, int64_t deadline) {
    return deadline < atomic_load_explicit(&self->alarm, memory_order_relaxed);
}

/* Makes sure that the thread's alarm fires no later than the deadline. False if the timer thread
 * could not be started. */
static inline bool set_alarm(vm_thread *self, int64_t deadline) {
    return !needs_alarm(self, deadline) || set_alarm_slowly(self, deadline);
}

/* Has the thread's alarm fire within `period`; see sandbox-call.h. It fails as set_alarm does. */
bool watch_thread(vm_thread *self, int64_t period);

/* Call this in the child of a fork, where the timer thread is gone. The next alarm starts another.
 * `own` is the calling thread's state, or NULL. */
void forget_timer(vm_thread *own);

#endif

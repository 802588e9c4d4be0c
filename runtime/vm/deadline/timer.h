/* The timer thread, which makes a request of a thread when its deadline comes. */
#ifndef RUNTIME_VM_DEADLINE_TIMER_H
#define RUNTIME_VM_DEADLINE_TIMER_H

#include "runtime/vm/state/vm-thread.h"

/* A time that has always passed, so the request is made at once. An interrupt is this deadline. */
enum { ALARM_NOW = 0 };

bool set_alarm_slowly(vm_thread *self, int64_t deadline);

/* An earlier alarm is left as it is: it costs a needless poll, which sets the next one. So a run of
 * short calls with deadlines touches nothing shared. */
static inline bool needs_alarm(const vm_thread *self, int64_t deadline) {
    return deadline < atomic_load_explicit(&self->alarm, memory_order_relaxed);
}

/* False if no timer could be started. */
static inline bool set_alarm(vm_thread *self, int64_t deadline) {
    return !needs_alarm(self, deadline) || set_alarm_slowly(self, deadline);
}

/* In the child of a fork, where the timer thread is gone. */
void forget_timer(void);

#endif

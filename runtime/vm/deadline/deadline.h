/* Deadlines. An activation's deadline is the earliest of its own and its ancestors'. When that
 * passes, the timer sets REQUEST_ALARM on the thread, whose next poll starts an *abort*. No handler
 * can catch an abort: dynamic-wind cleanups run, and the call ends with FOSTER_TIMED_OUT. */
#ifndef RUNTIME_VM_DEADLINE_DEADLINE_H
#define RUNTIME_VM_DEADLINE_DEADLINE_H

#include "runtime/vm/state/vm-thread.h"

/* The time that is `delay` nanoseconds after `time`, or FOSTER_NEVER if that would overflow. */
static inline int64_t time_after(int64_t time, int64_t delay) {
    return time < FOSTER_NEVER - delay ? time + delay : FOSTER_NEVER;
}

/* Brings the current activation's deadline forward to `time`, on foster_clock, unless the deadline
 * is already earlier. False, with a condition stored, if the timer could not be started. */
bool set_deadline(context *cx, int64_t time);

/* The current activation's deadline, or FOSTER_NEVER. */
int64_t current_deadline(const context *cx);

/* False if the activation's deadline has passed, or if it is running cleanups after an abort. */
static inline bool has_time_left(const activation *self) {
    const deadline_state *deadline = &self->state.deadline;
    return deadline->cleanup.end == FOSTER_NEVER && foster_clock() < deadline->time;
}

/* Serves REQUEST_ALARM. False, with an abort stored, if the deadline has passed. */
bool check_deadline(context *cx);

/* The next two functions serve a break, in which a failing callback stops in the debugger. Neither
 * undoes an interrupt. */

/* Moves the activation's deadline later by that many nanoseconds. */
void postpone_deadline(activation *self, int64_t delay);

/* Drops the activation's own deadline and its allowance for cleanups, so that its call can be
 * retried. */
void restart_deadline(activation *self);

#endif

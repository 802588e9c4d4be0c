/* Begins and ends calls into a sandbox.
 *
 * A call has a deadline, and is counted among the sandbox's calls. Reading the clock and writing a
 * shared count would cost more than all the rest of a callback, so most calls do neither: they stay
 * *unsettled* unless they last, allocate a batch, or open another activation.
 *
 * A call may begin unsettled only while the timer *watches* its thread, which means that the
 * thread's alarm is at most `watch_period` away. When the alarm fires, the timer settles the call,
 * with a whole time limit from then. So a deadline is never early, and is late by at most the
 * sandbox's `lateness`. */
#ifndef RUNTIME_VM_DEADLINE_SANDBOX_CALL_H
#define RUNTIME_VM_DEADLINE_SANDBOX_CALL_H

#include "runtime/vm/state/vm-thread.h"

/* Puts an entry that has not yet run anything in the sandbox, unsettled. False, with nothing done,
 * if it must use begin_sandbox_call instead. */
static inline bool try_sandbox_call(vm_entry *entry, sandbox *box) {
    activation *self = &entry->base;
    if (UNLIKELY(self->is_modified) || UNLIKELY(parent_of(self) != NULL) ||
        UNLIKELY(box->lateness < entry->thread->watch_period)) {
        return false;
    }
    self->sandbox = box;
    entry->cx.parameters = box->parameters;
    return true;
}

/* Gives an activation that is in a sandbox its deadline, and counts it. The caller is the
 * activation's thread, or holds that thread. */
void settle_call(activation *self);

static inline void settle_if_needed(activation *self) {
    if (UNLIKELY(self->sandbox != NULL) && parent_of(self) == NULL &&
        self->state.sandboxed.settled == NULL) {
        settle_call(self);
    }
}

/* Settles the calls of a thread that the caller holds. */
void settle_calls_of(const vm_thread *other);

/* Undoes settle_call, for an activation that is closing. */
void end_sandbox_call(activation *self);

/* The `lateness` for a sandbox with that time limit. */
int64_t lateness_for(int64_t time_limit);

#endif

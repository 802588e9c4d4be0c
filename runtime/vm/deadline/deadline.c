/* Sets an activation's deadline, and starts an abort when a poll finds that it has passed. */
#include "runtime/vm/deadline/deadline.h"

#include "runtime/vm/deadline/cleanup-allowance.h"
#include "runtime/vm/deadline/sandbox-call.h"
#include "runtime/vm/deadline/timer.h"
#include "runtime/vm/inspect/backtrace.h"

bool set_deadline(context *cx, int64_t time) {
    activation *self = current_activation(cx);
    if (time < self->state.deadline.time) {
        modify(self)->deadline.time = time;
        modify(self)->deadline.depth = self->state.nesting.depth;
    }
    if (!set_alarm(thread_of(cx), self->state.deadline.time)) {
        fail(cx, ERROR_LIMIT, NIL, "cannot keep a deadline: the timer's thread did not start");
        return false;
    }
    return true;
}

int64_t current_deadline(const context *cx) {
    settle_if_needed(current_activation(cx));
    return current_activation(cx)->state.deadline.time;
}

/* A full sandbox must still be told why it was stopped. If the heap is full, making the condition
 * may poll, and start the abort itself. */
static void start_abort(context *cx, const deadline_state *deadline) {
    const bool was_unmetered = cx->is_unmetered;
    cx->is_unmetered = true;
    if (deadline->interrupted) {
        fail(cx, ERROR_INTERRUPTED, NIL, "interrupted");
    } else {
        fail(cx, ERROR_TIMED_OUT, NIL, "timed out: the deadline passed");
    }
    place_condition(cx, cx->condition, FALSE_VALUE);
    cx->is_unmetered = was_unmetered;
    if (cx->condition != TRANSFERRING) {
        fail_by_transfer(cx, (transfer){.kind = TRANSFER_ABORT,
                                        .raised = cx->condition,
                                        .trace = FALSE_VALUE,
                                        .depth = deadline->depth});
    }
}

bool check_deadline(context *cx) {
    activation *self = current_activation(cx);
    const deadline_state *deadline = &self->state.deadline;
    const int64_t now = deadline->time != FOSTER_NEVER ? foster_clock() : 0;
    if (now < deadline->time || extend_turn(self, now)) {
        set_alarm(thread_of(cx), now < deadline->time ? deadline->time : ALARM_NOW);
        return true;
    }
    start_abort(cx, deadline);
    /* Make every later poll fail too, until the VM starts to handle the abort. Then C code that
     * ignores one failure cannot lose the abort. */
    foster_thread_request(cx->thread, REQUEST_ALARM);
    return false;
}

void postpone_deadline(activation *self, int64_t delay) {
    if (!self->state.deadline.interrupted) {
        modify(self)->deadline.time = time_after(self->state.deadline.time, delay);
    }
}

void restart_deadline(activation *self) {
    const activation *parent = parent_of(self);
    if (!self->state.deadline.interrupted) {
        deadline_state *deadline = &modify(self)->deadline;
        *deadline = parent != NULL ? parent->state.deadline : (deadline_state)NO_DEADLINE;
        deadline->interrupted = false;
    }
}

/* Shares the allowance out in turns, and carries what is spent from one activation to the next. */
#include "runtime/vm/deadline/cleanup-allowance.h"

#include "runtime/vm/deadline/timer.h"

#define MILLISECOND INT64_C(1000000)
#define ALLOWANCE (250 * MILLISECOND)
#define RESERVE (30 * MILLISECOND) /* the most time that a turn leaves for later turns */
#define EXTENSION (20 * MILLISECOND)
#define GRACE MILLISECOND
#define LONGEST_STEP (GRACE / 2) /* in a grace period, a longer gap between polls is a delay */

/* Refunds are capped, because a cleanup can cause delays itself, by allocating until there is a
 * collection. */
#define MOST_REFUNDED (1000 * MILLISECOND)

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* If the thread is late for its poll, extends the allowance by the delay. Returns the time that was
 * added. */
static int64_t refund_delay(allowance *cleanup, int64_t now) {
    if (now <= cleanup->poll_due) {
        return 0;
    }
    const int64_t delay = lesser(now - cleanup->poll_due, MOST_REFUNDED - cleanup->refunded);
    cleanup->refunded += delay;
    cleanup->end += delay;
    cleanup->poll_due = now;
    return delay;
}

static bool start_turn_with(activation *self, int64_t now, int64_t left) {
    allowance *cleanup = &modify(self)->deadline.cleanup;
    cleanup->left_at_turn = left;
    cleanup->end = now + left;
    modify(self)->deadline.time = cleanup->end - (left > 0 ? lesser(left / 2, RESERVE) : 0);
    cleanup->poll_due = greater(self->state.deadline.time, now);
    cleanup->grace_end = 0;
    return left > 0;
}

/* The allowance runs from when the thread notices the abort. That may be long after the deadline,
 * if the thread was in the host's code. */
bool start_turn(activation *self) {
    const int64_t now = foster_clock();
    allowance *cleanup = &modify(self)->deadline.cleanup;
    refund_delay(cleanup, now);
    return start_turn_with(self, now, lesser(cleanup->end - now, ALLOWANCE - cleanup->spent));
}

/* Called once the thread has noticed the end of its turn. If the allowance is running out and has
 * not been extended before, extends it and starts a new turn. Otherwise starts the grace period.
 * False if no time is left. */
static bool start_grace(activation *self, int64_t now) {
    allowance *cleanup = &modify(self)->deadline.cleanup;
    const bool runs_out = now + GRACE >= cleanup->end;
    refund_delay(cleanup, now);
    if (runs_out && !cleanup->extended) {
        cleanup->extended = true;
        return start_turn_with(self, now, greater(cleanup->end - now, 0) + EXTENSION);
    }
    cleanup->grace_end = lesser(now + GRACE, cleanup->end);
    cleanup->poll_due = now + LONGEST_STEP;
    return now < cleanup->grace_end;
}

static bool continue_grace(allowance *cleanup, int64_t now) {
    cleanup->grace_end += refund_delay(cleanup, now);
    cleanup->poll_due = now + LONGEST_STEP;
    return now < cleanup->grace_end;
}

/* Whether stress mode has forced collections since the thread last asked. The answer cannot stay
 * true for ever: stress mode collects only at a stack trace that it has not seen before, and a
 * cleanup runs out of new traces. A safepoint. */
static bool was_stressed(vm_thread *thread) {
    foster_threads_statistics now = {.size = sizeof now};
    foster_threads_get_statistics(&now);
    const bool stressed = now.unique_traces != thread->traces_seen;
    thread->traces_seen = now.unique_traces;
    return stressed;
}

/* An interrupt sets the deadline to ALARM_NOW, which ends the turn at once. */
bool extend_turn(activation *self, int64_t now) {
    allowance *cleanup = &modify(self)->deadline.cleanup;
    const bool in_grace = cleanup->grace_end != 0;
    if (self->state.deadline.time == ALARM_NOW || (!in_grace && now < cleanup->poll_due)) {
        return false; /* an interrupt or an ordinary deadline, and not the end of a turn */
    }
    if (in_grace ? continue_grace(cleanup, now) : start_grace(self, now)) {
        return true;
    }
    return was_stressed(self->entry->thread) && self->state.deadline.time != ALARM_NOW &&
           start_turn_with(self, foster_clock(), cleanup->left_at_turn);
}

static bool has_begun(const allowance *cleanup) {
    return cleanup->end != FOSTER_NEVER;
}

void charge_foreign_call(activation *self) {
    if (has_begun(&self->state.deadline.cleanup)) {
        allowance *cleanup = &modify(self)->deadline.cleanup;
        cleanup->poll_due = greater(cleanup->poll_due, foster_clock());
    }
}

bool charge_cleanups(const activation *self, activation *parent) {
    const deadline_state *inner = &self->state.deadline;
    const bool began = has_begun(&inner->cleanup);
    if (parent->state.deadline.time == FOSTER_NEVER || (!began && inner->cleanup.spent == 0)) {
        return false;
    }
    const int64_t now = foster_clock();
    if (now < parent->state.deadline.time) {
        return false;
    }
    deadline_state *outer = &modify(parent)->deadline;
    allowance latest = inner->cleanup;
    refund_delay(&latest, now);
    if (has_begun(&outer->cleanup)) {
        outer->cleanup = latest;
        if (self->state.failure.ending.kind != TRANSFER_ABORT && !outer->interrupted) {
            /* The parent's turn goes on, and may have been extended in the child. */
            outer->time = greater(outer->time, inner->time);
        }
    }
    const int64_t spent = began ? ALLOWANCE - (latest.end - now) : latest.spent;
    outer->cleanup.spent = lesser(spent, now - outer->time);
    outer->cleanup.refunded = latest.refunded;
    outer->cleanup.extended = latest.extended;
    return true;
}

bool is_used_up(const activation *parent) {
    return parent->state.deadline.cleanup.spent >= ALLOWANCE || would_overrun(parent, 0);
}

bool would_overrun(const activation *self, int64_t duration) {
    const allowance *cleanup = &self->state.deadline.cleanup;
    return has_begun(cleanup) && cleanup->end - foster_clock() < duration;
}

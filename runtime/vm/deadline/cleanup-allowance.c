/* Shares the allowance out in turns, and carries what is spent from one activation to the next. */
#include "runtime/vm/deadline/cleanup-allowance.h"

#include "runtime/vm/deadline/timer.h"

#define MILLISECOND INT64_C(1000000)
#define ALLOWANCE (250 * MILLISECOND)
#define RESERVE (30 * MILLISECOND) /* the most that a turn leaves for later ones */
#define EXTENSION (20 * MILLISECOND)
#define GRACE MILLISECOND
#define LONGEST_STEP (GRACE / 2) /* in the grace period, more time between two polls is a delay */

/* A cleanup can cause delays too, by allocating until there is a collection. */
#define MOST_EXCUSED (1000 * MILLISECOND)

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* Gives back the time since the thread was due to poll, and returns how much that was. */
static int64_t excuse_delay(allowance *cleanup, int64_t now) {
    if (now <= cleanup->poll_due) {
        return 0;
    }
    const int64_t delay = lesser(now - cleanup->poll_due, MOST_EXCUSED - cleanup->excused);
    cleanup->excused += delay;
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

/* The allowance runs from when the abort is noticed, which the host's own code may have put off. */
bool start_turn(activation *self) {
    const int64_t now = foster_clock();
    allowance *cleanup = &modify(self)->deadline.cleanup;
    excuse_delay(cleanup, now);
    return start_turn_with(self, now, lesser(cleanup->end - now, ALLOWANCE - cleanup->spent));
}

/* For a thread that has just noticed the end of its turn. */
static bool start_grace(activation *self, int64_t now) {
    allowance *cleanup = &modify(self)->deadline.cleanup;
    const bool runs_out = now + GRACE >= cleanup->end;
    excuse_delay(cleanup, now);
    if (runs_out && !cleanup->extended) {
        cleanup->extended = true;
        return start_turn_with(self, now, greater(cleanup->end - now, 0) + EXTENSION);
    }
    cleanup->grace_end = lesser(now + GRACE, cleanup->end);
    cleanup->poll_due = now + LONGEST_STEP;
    return now < cleanup->grace_end;
}

static bool continue_grace(allowance *cleanup, int64_t now) {
    cleanup->grace_end += excuse_delay(cleanup, now);
    cleanup->poll_due = now + LONGEST_STEP;
    return now < cleanup->grace_end;
}

/* Whether stress has made collections since the thread last asked. Stress runs out of new traces,
 * so this does not stay true. A safepoint. */
static bool was_stressed(vm_thread *thread) {
    foster_threads_statistics now = {.size = sizeof now};
    foster_threads_get_statistics(&now);
    const bool stressed = now.unique_traces != thread->traces_seen;
    thread->traces_seen = now.unique_traces;
    return stressed;
}

/* An interrupt makes the deadline zero, and ends the turn at once. */
bool extend_turn(activation *self, int64_t now) {
    allowance *cleanup = &modify(self)->deadline.cleanup;
    const bool in_grace = cleanup->grace_end != 0;
    if (self->state.deadline.time == ALARM_NOW || (!in_grace && now < cleanup->poll_due)) {
        return false; /* what has passed is not the end of a turn */
    }
    if (in_grace ? continue_grace(cleanup, now) : start_grace(self, now)) {
        return true;
    }
    return was_stressed(self->entry->thread) && self->state.deadline.time != ALARM_NOW &&
           start_turn_with(self, foster_clock(), cleanup->left_at_turn);
}

void charge_foreign_call(activation *self) {
    if (self->state.deadline.cleanup.end != FOSTER_NEVER) {
        modify(self)->deadline.cleanup.poll_due =
            greater(self->state.deadline.cleanup.poll_due, foster_clock());
    }
}

bool charge_cleanups(const activation *self, activation *parent) {
    const bool began = self->state.deadline.cleanup.end != FOSTER_NEVER;
    if (parent->state.deadline.time == FOSTER_NEVER ||
        (!began && self->state.deadline.cleanup.spent == 0)) {
        return false;
    }
    const int64_t now = foster_clock();
    if (now < parent->state.deadline.time) {
        return false;
    }
    allowance latest = self->state.deadline.cleanup;
    excuse_delay(&latest, now);
    if (parent->state.deadline.cleanup.end != FOSTER_NEVER) {
        modify(parent)->deadline.cleanup = latest;
        if (self->state.failure.ending.kind != TRANSFER_ABORT &&
            !parent->state.deadline.interrupted) {
            /* The parent's turn goes on, and may have been extended in the child. */
            modify(parent)->deadline.time =
                greater(parent->state.deadline.time, self->state.deadline.time);
        }
    }
    const int64_t spent = began ? ALLOWANCE - (latest.end - now) : latest.spent;
    modify(parent)->deadline.cleanup.spent = lesser(spent, now - parent->state.deadline.time);
    modify(parent)->deadline.cleanup.excused = latest.excused;
    modify(parent)->deadline.cleanup.extended = latest.extended;
    return true;
}

bool is_used_up(const activation *parent) {
    return parent->state.deadline.cleanup.spent >= ALLOWANCE || would_overrun(parent, 0);
}

bool would_overrun(const activation *self, int64_t duration) {
    return self->state.deadline.cleanup.end != FOSTER_NEVER &&
           self->state.deadline.cleanup.end - foster_clock() < duration;
}

/* Puts a thread to sleep on an event, and says what a thread waits for. */
#include "runtime/vm/threads/waiting.h"

#include "runtime/number/number.h"
#include "runtime/vm/inspect/walk.h"
#include "runtime/vm/threads/mutex.h"

wait_report report_wait(const scheme_thread *which) {
    if (which == NULL) {
        return (wait_report){WAIT_NONE, FALSE_VALUE, FALSE_VALUE};
    }
    const value object = awaited_by(which);
    const value blocker = is_mutex(object) ? mutex_owner(as_mutex(object)) : object;
    return (wait_report){which->waiting, object, is_thread(blocker) ? blocker : FALSE_VALUE};
}

const char *wait_kind_name(wait_kind kind) {
    static const char *const names[] = {
        [WAIT_NONE] = "",
        [WAIT_SLEEP] = "sleeping",
        [WAIT_JOIN] = "joining",
        [WAIT_MUTEX] = "locking",
        [WAIT_CONDITION_VARIABLE] = "waiting on",
        [WAIT_SEND] = "sending to",
        [WAIT_RECEIVE] = "receiving from",
    };
    return names[kind];
}

thread_activity activity_of(const vm_thread *thread) {
    const activation *innermost = innermost_activation(thread);
    if (innermost == NULL) {
        return ACTIVITY_IDLE;
    }
    if (report_wait(thread->identity).kind != WAIT_NONE) {
        return ACTIVITY_WAITING;
    }
    return is_in_foreign_call(innermost) ? ACTIVITY_IN_C : ACTIVITY_RUNNING;
}

const char *activity_name(thread_activity activity) {
    static const char *const names[] = {[ACTIVITY_RUNNING] = "running",
                                        [ACTIVITY_WAITING] = "waiting",
                                        [ACTIVITY_IN_C] = "in-c",
                                        [ACTIVITY_IDLE] = "idle"};
    return names[activity];
}

static void show_wait(scheme_thread *self, wait_kind kind, value object) {
    slot_swap(&self->awaited, object);
    self->waiting = kind;
}

int64_t deadline_of(value deadline) {
    int64_t time;
    return is_true(deadline) && integer_to_int64(deadline, &time) ? time : FOSTER_NEVER;
}

value attempt_or_wait(context *cx, wait_plan plan, attempt *try_once, const value *args) {
    value result = try_once(cx, args);
    if (LIKELY(result != FALSE_VALUE)) {
        return result;
    }
    scheme_thread *self = current_thread(cx);
    if (self == NULL) {
        return FAILED;
    }
    show_wait(self, plan.kind, plan.object);
    plan.changed->watchers++;
    const uint32_t seen = plan.changed->changes;
    result = try_once(cx, args);
    if (result == FALSE_VALUE) {
        foster_thread_wait(cx->thread, &plan.changed->changes, seen, deadline_of(plan.deadline));
        result = try_once(cx, args);
    }
    plan.changed->watchers--;
    show_wait(self, WAIT_NONE, FALSE_VALUE);
    return result;
}

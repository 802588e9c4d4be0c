/* Chooses the thread that measures a sandbox, and keeps the time of that off its calls' deadlines.
 */
#include "runtime/vm/sandbox/measurer.h"

#include "runtime/vm/deadline/deadline.h"
#include "runtime/vm/deadline/timer.h"

/* How often a thread that waits for a measurement checks that its measurer is alive, in ns. */
#define MEASURER_CHECK_INTERVAL INT64_C(100000000)

/* The most that one measurement may put a deadline back by, in ns. */
#define MOST_REFUNDED INT64_C(10000000000)

static uint32_t measurer_id(const vm_thread *thread) {
    return (uint32_t)(thread->id % UINT32_MAX) + 1;
}

/* A measurer is missing from the child of a fork. */
static void forget_dead_measurer(const context *cx, sandbox *box) {
    bool is_alive = false;
    foster_thread_hold_others(cx->thread);
    for (const foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        is_alive = is_alive || measurer_id(each->object) == box->measurer;
    }
    if (!is_alive) {
        box->measurer = 0;
    }
    foster_thread_release_others(cx->thread);
}

bool await_measurement(const context *cx, sandbox *box) {
    uint32_t requests = 0;
    bool has_time = true;
    for (uint32_t measurer; has_time && (measurer = box->measurer) != 0;) {
        if (foster_thread_wait(cx->thread, &box->measurer, measurer,
                               foster_clock() + MEASURER_CHECK_INTERVAL) == FOSTER_WAIT_TIMED_OUT) {
            forget_dead_measurer(cx, box);
        }
        requests |= foster_thread_safepoint(cx->thread);
        has_time = foster_clock() < current_activation(cx)->state.deadline.time;
    }
    if (requests != 0 || !has_time) {
        foster_thread_request(cx->thread, requests | (has_time ? 0 : REQUEST_ALARM));
    }
    return has_time;
}

bool try_to_begin_measuring(const context *cx, sandbox *box) {
    uint32_t none = 0;
    return atomic_compare_exchange_strong(&box->measurer, &none, measurer_id(thread_of(cx)));
}

void end_measuring(sandbox *box) {
    box->measurer = 0;
    foster_wake_all(&box->measurer);
}

static void move_deadlines(const context *cx, const activation *outermost, int64_t change) {
    for (activation *each = current_activation(cx); each != parent_of(outermost);
         each = parent_of(each)) {
        if (!each->state.deadline.interrupted && each->state.deadline.time != FOSTER_NEVER) {
            modify(each)->deadline.time += change;
        }
    }
}

refund begin_refund(const context *cx) {
    activation *call = current_activation(cx);
    while (call->state.sandboxed.settled == NULL && outer_in_entry(call) != NULL) {
        call = parent_of(call);
    }
    if (call->state.sandboxed.settled == NULL || call->state.sandboxed.has_had_refund ||
        !has_time_left(current_activation(cx))) {
        return (refund){NULL, 0};
    }
    modify(call)->sandboxed.has_had_refund = true;
    move_deadlines(cx, call, MOST_REFUNDED);
    return (refund){call, foster_clock()};
}

void end_refund(const context *cx, refund begun) {
    if (begun.call != NULL) {
        const int64_t unused = MOST_REFUNDED - (foster_clock() - begun.start);
        move_deadlines(cx, begun.call, unused > 0 ? -unused : 0);
        set_alarm(thread_of(cx), current_activation(cx)->state.deadline.time);
    }
}

/* The timer thread. It starts when an alarm is set, and exits once no alarm has been set for a
 * while. */
#include "runtime/vm/deadline/timer.h"

#include "runtime/vm/deadline/sandbox-call.h"
#include "runtime/vm/state/fiber-table.h"

enum { TIMER_STACK_SIZE = 256 * 1024 };

/* How long the timer thread waits with no alarm set before it exits, in nanoseconds. Waiting saves
 * a restart if another alarm comes soon. */
#define TIMER_IDLE_TIME INT64_C(1000000000)

/* The timer thread reads the alarms, and sets `timer_running` and `next_wake`, while it holds the
 * other threads. Those threads use these variables only while managed, so no new alarm is missed. A
 * thread increments `changes` to wake the timer early. */
static _Atomic bool timer_running;
static _Atomic int64_t next_wake;
static _Atomic uint32_t changes;

/* An idle thread gets no request, which would slow each of its later calls until one polled. */
static void fire_alarm(vm_thread *other) {
    atomic_store_explicit(&other->alarm, FOSTER_NEVER, memory_order_relaxed);
    other->watch_period = FOSTER_NEVER;
    settle_calls_of(other);
    if (next_entry_of(other, NULL) != NULL) {
        foster_thread_request(other->record, REQUEST_ALARM);
    }
}

/* Fires the alarms that are due, and returns the time of the earliest remaining alarm. */
static int64_t fire_due_alarms(int64_t now) {
    int64_t next = FOSTER_NEVER;
    for (foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        vm_thread *other = each->object;
        const int64_t alarm = atomic_load_explicit(&other->alarm, memory_order_relaxed);
        if (alarm <= now) {
            fire_alarm(other);
        } else if (alarm < next) {
            next = alarm;
        }
    }
    return next;
}

static void serve_alarms(foster_thread *thread) {
    for (bool idle = false;;) {
        foster_thread_hold_others(thread);
        const int64_t now = foster_clock();
        const int64_t next = fire_due_alarms(now);
        const bool leaving = idle && next == FOSTER_NEVER;
        const int64_t wake = next == FOSTER_NEVER ? now + TIMER_IDLE_TIME : next;
        const uint32_t seen = changes;
        next_wake = wake;
        timer_running = !leaving;
        foster_thread_release_others(thread);
        if (leaving) {
            return;
        }
        idle = foster_thread_wait(thread, &changes, seen, wake) == FOSTER_WAIT_TIMED_OUT &&
               next == FOSTER_NEVER;
        foster_thread_safepoint(thread);
    }
}

static void run_timer(void *unused) {
    (void)unused;
    foster_thread *thread = NULL;
    if (foster_thread_adopt(&thread) != FOSTER_OK) {
        timer_running = false;
        return;
    }
    foster_thread_enter(thread, __builtin_frame_address(0));
    serve_alarms(thread);
    foster_thread_leave(thread);
}

bool set_alarm_slowly(vm_thread *self, int64_t deadline) {
    if (deadline == ALARM_NOW) {
        foster_thread_request(self->record, REQUEST_ALARM);
        return true;
    }
    atomic_store_explicit(&self->alarm, deadline, memory_order_relaxed);
    if (atomic_exchange(&timer_running, true)) {
        if (deadline < next_wake) {
            changes++;
            foster_wake_one(&changes);
        }
        return true;
    }
    if (foster_thread_spawn("foster-timer", TIMER_STACK_SIZE, run_timer, NULL) != FOSTER_OK) {
        timer_running = false;
        atomic_store_explicit(&self->alarm, FOSTER_NEVER, memory_order_relaxed);
        return false;
    }
    return true;
}

bool watch_thread(vm_thread *self, int64_t period) {
    if (period >= self->watch_period) {
        return true;
    }
    const bool is_set = set_alarm(self, (foster_clock() / period + 1) * period);
    self->watch_period = is_set ? period : FOSTER_NEVER;
    return is_set;
}

void forget_timer(vm_thread *own) {
    timer_running = false;
    if (own != NULL && own->alarm != FOSTER_NEVER) {
        fire_alarm(own); /* its next poll sets the alarm again */
    }
}

/* Opens and closes the gate (see gate.h).
 *
 * A passing thread raises `inside` and then loads `closed`. The collector stores `closed` and then
 * loads `inside`. At least one sees the other's change. */
#include "threads/bdwgc/gate.h"

#include "threads/base/clock.h"
#include "threads/base/event-count.h"
#include "threads/os/sys.h"

/* How long the collector waits for the threads that have passed. The wait is bounded because one of
 * them may be running a finalizer of the host's, which could be waiting for anything. A thread that
 * is left inside merely blocks on bdwgc's lock. */
enum { LONGEST_DRAIN = 50 * MILLISECOND };

static atomic_bool closed;
static atomic_int inside;
static event_count emptied, changed;

bool gate_is_closed(void) {
    return atomic_load(&closed);
}

bool gate_enter(void) {
    atomic_fetch_add(&inside, 1);
    if (gate_is_closed()) {
        gate_leave();
        return false;
    }
    return true;
}

void gate_leave(void) {
    if (atomic_fetch_sub(&inside, 1) == 1 && gate_is_closed()) {
        event_count_signal(&emptied);
    }
}

void gate_close(void) {
    atomic_store(&closed, true);
    const int64_t deadline = sys_clock() + LONGEST_DRAIN;
    for (uint32_t seen = atomic_load(&emptied.count);
         atomic_load(&inside) > 0 && sys_clock() < deadline; seen = atomic_load(&emptied.count)) {
        event_count_wait(&emptied, seen, deadline);
    }
}

bool gate_open(void) {
    const bool had_waiters = atomic_load(&changed.sleepers) > 0;
    atomic_store(&closed, false);
    gate_wake_waiters();
    return had_waiters;
}

uint32_t gate_changes(void) {
    return atomic_load(&changed.count);
}

void gate_await_change(uint32_t seen, int64_t deadline) {
    while (gate_changes() == seen && sys_clock() < deadline) {
        event_count_wait(&changed, seen, deadline);
    }
}

void gate_wake_waiters(void) {
    event_count_signal(&changed);
}

void gate_after_fork(void) {
    atomic_store(&inside, 0);
    atomic_store(&changed.sleepers, 0);
}

/* Says when a pending collection may begin, and keeps collections away from a fork. */
#include "threads/collector/schedule.h"

#include "threads/bdwgc/sanitizers.h"
#include "threads/bdwgc/static-data.h"
#include "threads/heap/limit.h"
#include "threads/heap/pace.h"
#include "threads/heap/usage.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"

collection_schedule schedule = {.loader_asked_at = FOSTER_NEVER};

/* A fork waits for the threads that grant leases, and one of those may be waiting for a collection.
 * So a collection may still begin while a fork is waiting for such a thread. */
bool schedule_may_begin(void) {
    return schedule.pending && schedule.inhibitors == 0 && !schedule.running &&
           (schedule.fork == NO_FORK ||
            (schedule.fork == FORK_WAITS && schedule.lease_granters > 0));
}

/* After a collection has been refused, no other is scheduled for POLL_TIME. Otherwise every refill
 * of a batch would ask for one. */
void schedule_if_due(void) {
    if (!schedule.pending &&
        (schedule.succeeded || sys_clock() >= schedule.finished_at + POLL_TIME)) {
        schedule.pending = pace_collection_is_due(heap_measure(), heap_limit());
    }
}

void schedule_await_change(int64_t deadline) {
    const uint32_t seen = atomic_load(&schedule.changed.count);
    schedule.sleepers++;
    foster_lock_release(&schedule.lock);
    event_count_wait(&schedule.changed, seen, deadline);
    lock_acquire_outside(&schedule.lock);
    schedule.sleepers--;
}

/* Thousands of threads that each polled every POLL_TIME would take all the processors, and the lock
 * too, from the threads that they are waiting for. So the polls of all together are limited. */
int64_t schedule_next_poll(void) {
    enum { TIME_PER_SLEEPER = 200 * MICROSECOND };
    const int64_t interval = (int64_t)schedule.sleepers * TIME_PER_SLEEPER;
    return sys_clock() + (interval > POLL_TIME ? interval : POLL_TIME);
}

void schedule_await_work(uint32_t seen, int64_t deadline) {
    foster_lock_release(&schedule.lock);
    event_count_wait(&schedule.wanted, seen, deadline);
    lock_acquire_outside(&schedule.lock);
}

/* A fork also waits for the threads that grant leases, since glibc does not free the loader's lock
 * in the child. That wait is bounded, because the forking thread may itself own the loader's
 * lock. */
void schedule_pause_for_fork(void) {
    lock_acquire_outside(&schedule.lock);
    schedule.fork = FORK_WAITS;
    int64_t deadline = sys_clock() + STALL_TIME;
    while (schedule.running || schedule.is_topping_up ||
           (schedule.lease_granters > 0 && sys_clock() < deadline)) {
        const bool was_running = schedule.running;
        schedule_await_change(sys_clock() + POLL_TIME);
        deadline = was_running ? sys_clock() + STALL_TIME : deadline;
    }
    schedule.fork = FORK_PROCEEDS;
    foster_lock_release(&schedule.lock);
}

void schedule_lock_for_fork(void) {
    lock_acquire_outside(&schedule.lock);
}

void schedule_after_fork_in_parent(void) {
    schedule.fork = NO_FORK;
    event_count_signal(&schedule.wanted);
    event_count_signal(&schedule.changed);
    foster_lock_release(&schedule.lock);
}

/* The child starts a collector thread only when it needs a collection, since most children exec. */
void schedule_after_fork_in_child(void) {
    const bool inhibits = this_record != NULL && this_record->inhibits > 0;
    if (schedule.inhibitors > 0 && !inhibits) {
        GC_enable();
    }
    schedule.inhibitors = inhibits;
    schedule.adoptions = this_record != NULL && record_is_building(this_record);
    schedule.lease_granters = schedule.sleepers = 0;
    schedule.loader_asked_at = FOSTER_NEVER;
    static_data_after_fork();
    schedule.may_not_spawn = sanitizer_watches_threads(); /* ThreadSanitizer would kill the child */
    schedule.has_thread = schedule.has_loader_thread = schedule.pending = schedule.running = false;
    schedule.fork = NO_FORK;
}

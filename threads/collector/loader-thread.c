/* The loader thread: grants a lease on static data whenever a collection may begin. */
#include "threads/collector/loader-thread.h"

#include "threads/base/clock.h"
#include "threads/base/event-count.h"
#include "threads/base/spawn.h"
#include "threads/bdwgc/static-data.h"
#include "threads/collector/schedule.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"

void loader_grant_lease(void) {
    const uint32_t releases = static_data_release_count();
    schedule.lease_granters++;
    foster_lock_release(&schedule.lock);
    if (!static_data_grant_lease(releases, &schedule.wanted)) {
        sleep_until(sys_clock() + POLL_TIME); /* out of memory: wait for some to be freed */
    }
    lock_acquire_outside(&schedule.lock);
    schedule.lease_granters--;
    event_count_signal(&schedule.changed);
}

static void run_loader_thread(sys_start *start) {
    (void)start;
    sys_signals_block(bdwgc_signals());
    sys_name_this_thread("foster-loader");
    lock_acquire_outside(&schedule.lock);
    for (;;) {
        const uint32_t seen = atomic_load(&schedule.wanted.count);
        if (schedule_may_begin() && static_data_needs_lease()) {
            schedule.loader_asked_at = sys_clock();
            loader_grant_lease();
            schedule.loader_asked_at = FOSTER_NEVER;
        } else {
            schedule_await_work(seen, FOSTER_NEVER);
        }
    }
}

void loader_thread_start_if_needed(void) {
    static sys_start start = {run_loader_thread};
    if (static_data_needs_lease() && !schedule.has_loader_thread) {
        schedule.has_loader_thread = true;
        foster_lock_release(&schedule.lock);
        const bool started = spawn_with_signals_blocked(SERVICE_STACK_SIZE, &start);
        lock_acquire_outside(&schedule.lock);
        schedule.has_loader_thread = started;
    }
}

void loader_thread_start_early(void) {
    lock_acquire_outside(&schedule.lock);
    loader_thread_start_if_needed();
    foster_lock_release(&schedule.lock);
}

bool loader_thread_will_grant_lease(void) {
    return static_data_needs_lease() && schedule.has_loader_thread;
}

bool loader_lock_blocks_collection(int64_t time) {
    return schedule_may_begin() && sys_clock() - time >= schedule.loader_asked_at &&
           !sys_owns_loader_lock();
}

/* Waits for the pending collection. If the collector thread or the loader thread cannot do its
 * part, the waiting thread does that part itself. */
#include "threads/collector/await.h"

#include "threads/base/clock.h"
#include "threads/base/event-count.h"
#include "threads/base/hooks.h"
#include "threads/bdwgc/static-data.h"
#include "threads/collector/collector-thread.h"
#include "threads/collector/loader-thread.h"
#include "threads/collector/schedule.h"
#include "threads/safepoint/lock.h"

/* How long the loader thread may wait for the loader's lock before it counts as blocked. */
enum { LOADER_DELAY = 100 * MILLISECOND };

collection_wait await_begin(thread_record *r, int64_t loader_timeout) {
    lock_acquire_outside(&schedule.lock);
    return (collection_wait){r, schedule.finished, loader_timeout, FOSTER_NEVER};
}

bool await_is_pending(const collection_wait *wait) {
    return schedule.pending && schedule.finished == wait->finished;
}

static void await_progress(thread_record *r) {
    if (!schedule_may_begin()) {
        schedule_await_change(schedule.running ? FOSTER_NEVER : schedule_next_poll());
    } else if (!collector_thread_ensure()) { /* the child of a fork may be unable to start it */
        collector_run_collection(r);
    } else if (static_data_needs_lease() && sys_owns_loader_lock()) {
        loader_grant_lease(); /* the loader thread cannot get the lock from this one */
    } else {
        event_count_signal(&schedule.wanted);
        schedule_await_change(schedule_next_poll());
    }
}

static bool gives_up_on_loader(collection_wait *wait) {
    if (wait->loader_deadline == FOSTER_NEVER) {
        wait->loader_deadline = sys_clock() + wait->loader_timeout;
    }
    return sys_clock() >= wait->loader_deadline || record_should_give_up(wait->record);
}

bool await_step(collection_wait *wait) {
    if (loader_lock_blocks_collection(LOADER_DELAY) && gives_up_on_loader(wait)) {
        return false;
    }
    await_progress(wait->record);
    return true;
}

void await_request_collection(const collection_wait *wait) {
    schedule.pending = true;
    await_progress(wait->record);
}

void await_end(void) {
    static atomic_bool said;
    const bool is_stalled = !said && loader_lock_blocks_collection(STALL_TIME);
    foster_lock_release(&schedule.lock);
    if (is_stalled && !atomic_exchange(&said, true)) {
        hooks_log("collection is put off while a thread keeps the loader's lock, as it does within "
                  "dl_iterate_phdr");
    }
}

/* Asks for a collection: because one is due, because the heap is full, or at the runtime's wish. */
#include "threads/collector/request.h"

#include "threads/base/clock.h"
#include "threads/bdwgc/access.h"
#include "threads/collector/await.h"
#include "threads/collector/schedule.h"
#include "threads/safepoint/span.h"

void collector_keep_pace(thread_record *r) {
    collection_wait wait = await_begin(r, 0);
    schedule_if_due();
    while (await_is_pending(&wait) && schedule.inhibitors == 0 && await_step(&wait)) {
    }
    await_end();
    access_run_host_finalizers(r);
}

static int64_t deadline_for_inhibitors(collection_reason reason) {
    return reason == COLLECT_ON_REQUEST ? FOSTER_NEVER
           : reason == COLLECT_FOR_ROOM ? sys_clock() + STALL_TIME
                                        : 0;
}

static bool gives_up_on_inhibitors(const thread_record *r, int64_t deadline) {
    return !schedule.running && schedule.inhibitors > 0 &&
           (sys_clock() >= deadline || record_should_give_up(r));
}

/* Sleeps for part of the pause between two collections, which ends at schedule.rest_until. False if
 * the thread gives up. No lock here is fair, so without that pause a thread that asked for
 * collections in a loop would starve every other thread. */
static bool rest(const thread_record *r) {
    if (record_should_give_up(r)) {
        return false;
    }
    const int64_t next_poll = sys_clock() + POLL_TIME;
    schedule_await_change(next_poll < schedule.rest_until ? next_poll : schedule.rest_until);
    return true;
}

/* Threads that ask together want the same serial number, and so share one collection. */
bool collector_collect(thread_record *r, collection_reason reason) {
    if (r->inhibits > 0) {
        return false;
    }
    access_register_if_expected(r);
    const int64_t deadline = deadline_for_inhibitors(reason);
    collection_wait wait = await_begin(r, reason == COLLECT_UNLESS_INHIBITED ? 0 : STALL_TIME);
    const uint64_t wanted = schedule.begun + 1;
    bool goes_on = true;
    while (goes_on && schedule.finished < wanted && !gives_up_on_inhibitors(r, deadline)) {
        if (schedule.pending) {
            goes_on = await_step(&wait);
        } else if (reason == COLLECT_ON_REQUEST && sys_clock() < schedule.rest_until) {
            goes_on = rest(r);
        } else {
            await_request_collection(&wait);
        }
    }
    const bool ran = schedule.finished >= wanted && schedule.succeeded;
    await_end();
    access_run_host_finalizers(r);
    return ran;
}

static void try_outside(void *ran) {
    *(bool *)ran = collector_collect(this_record, COLLECT_UNLESS_INHIBITED);
}

bool collector_try_from_managed(thread_record *r) {
    bool ran = false;
    span_outside(r, try_outside, &ran);
    return ran;
}

static void collect_outside(void *ran) {
    *(bool *)ran = collector_collect(this_record, COLLECT_ON_REQUEST);
}

bool foster_thread_collect(foster_thread *thread) {
    bool ran = false;
    span_outside(record_of(thread), collect_outside, &ran);
    return ran;
}

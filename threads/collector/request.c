/* Asks for a collection: because one is due, because the heap is full, or at the runtime's wish. */
#include "threads/collector/request.h"

#include "threads/base/clock.h"
#include "threads/base/library.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/gate.h"
#include "threads/check/gc-verify.h"
#include "threads/collector/await.h"
#include "threads/collector/collector-thread.h"
#include "threads/collector/schedule.h"
#include "threads/safepoint/lock.h"
#include "threads/safepoint/span.h"

bool collector_keep_pace(thread_record *r) {
    r->claim.is_waiting = true;
    collection_wait wait = await_begin(r, 0);
    schedule_if_due();
    bool has_waited = false;
    while (await_is_pending(&wait) && schedule.inhibitors == 0 && await_step(&wait)) {
        has_waited = true;
    }
    await_end();
    r->claim.is_waiting = false;
    access_run_host_finalizers(r);
    return has_waited;
}

/* Wakes the collector thread if a collection may begin, and says whether it did. */
static bool wake_collector(void) {
    const bool may_begin = schedule_may_begin() && collector_thread_ensure();
    if (may_begin) {
        event_count_signal(&schedule.wanted);
    }
    return may_begin;
}

bool collector_start_if_due(void) {
    lock_acquire_outside(&schedule.lock);
    schedule_if_due();
    wake_collector();
    const bool is_uninhibited = schedule.inhibitors == 0;
    foster_lock_release(&schedule.lock);
    return is_uninhibited;
}

static int64_t deadline_for_inhibitors(collection_reason reason) {
    return reason == COLLECT_ON_REQUEST   ? FOSTER_NEVER
           : reason == COLLECT_FOR_STRESS ? 0
                                          : sys_clock() + STALL_TIME;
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
    const int64_t next_poll = schedule_next_poll();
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
    collection_wait wait = await_begin(r, reason == COLLECT_FOR_STRESS ? 0 : STALL_TIME);
    const uint64_t wanted = schedule.begun + 1;
    if (reason == COLLECT_AS_LAST_RESORT || reason == COLLECT_FOR_STRESS) {
        schedule.stops_all_until = wanted;
    }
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

collection_reason collector_first_reason_for_room(void) {
    return library_barrier() != NULL ? COLLECT_FOR_ROOM : COLLECT_AS_LAST_RESORT;
}

/* Starts a collection, and waits briefly for its snapshot, so that the caller's next stores come
 * during marking. */
static void run_into_marking(void) {
    lock_acquire_outside(&schedule.lock);
    schedule.pending = schedule.pending || schedule.inhibitors == 0;
    const uint32_t seen = gate_changes();
    const bool has_started = wake_collector();
    foster_lock_release(&schedule.lock);
    if (has_started) {
        gate_await_change(seen, sys_clock() + POLL_TIME);
    }
}

typedef struct {
    bool tests_barrier, ran;
} stress_call;

static void stress_outside(void *data) {
    stress_call *call = data;
    call->ran = collector_collect(this_record, COLLECT_FOR_STRESS);
    if (call->ran && call->tests_barrier) {
        run_into_marking();
    }
}

/* A concurrent collection under verify takes several times as long as a plain one, so only some of
 * light code's allocations get one. */
static bool should_test_barrier(const thread_record *r) {
    enum { ONE_IN = 8 };
    static atomic_uint chances;
    return foster_thread_is_light(&r->head) && verify_is_on() && library_barrier() != NULL &&
           atomic_fetch_add(&chances, 1) % ONE_IN == 0;
}

bool collector_stress(thread_record *r) {
    stress_call call = {.tests_barrier = should_test_barrier(r)};
    span_outside(r, stress_outside, &call);
    return call.ran;
}

static void collect_outside(void *ran) {
    *(bool *)ran = collector_collect(this_record, COLLECT_ON_REQUEST);
}

bool foster_thread_collect(foster_thread *thread) {
    bool ran = false;
    span_outside(record_of(thread), collect_outside, &ran);
    return ran;
}

/* The collector thread: sleeps until a pending collection may begin, and has bdwgc run it. In
 * between it releases dead dependents (heap/dependent.h), tops up the reserve (restock.h) and
 * returns free memory (trim.h). What happens within the collection is in phases.c. */
#include "threads/collector/collector-thread.h"

#include "common/os/wipe-stack.h"
#include "threads/base/event-count.h"
#include "threads/base/library.h"
#include "threads/base/spawn.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/gate.h"
#include "threads/bdwgc/registration.h"
#include "threads/bdwgc/sharing.h"
#include "threads/bdwgc/static-data.h"
#include "threads/collector/loader-thread.h"
#include "threads/collector/phases.h"
#include "threads/collector/restock.h"
#include "threads/collector/schedule.h"
#include "threads/collector/trim.h"
#include "threads/heap/dependent.h"
#include "threads/heap/reserve.h"
#include "threads/heap/shares.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/handshake.h"
#include "threads/safepoint/lock.h"

typedef enum { COLLECTED, REFUSED, LEASE_EXPIRED } collection_outcome;

static GC_word collection_count(void) {
    struct GC_prof_stats_s now;
    GC_get_prof_stats(&now, sizeof now); /* waits for any collection that is under way */
    return now.gc_no;
}

/* bdwgc scans this thread's stack up to this function's frame, so it must not be inlined. */
__attribute__((noinline)) static collection_outcome collect_now(thread_record *r) {
    void *const bottom = __builtin_frame_address(0);
    access_begin(r, bottom);
    registration_begin(r, bottom);
    const GC_word before = collection_count();
    const bool may_collect = static_data_add_roots();
    if (may_collect) {
        trim_before_collection();
        sys_wipe_stack(); /* the last collection and its finalizers left stale pointers there */
        sharing_collect();
        trim_after_collection();
    }
    const bool ran = collection_count() != before; /* a collection by the host counts too */
    static_data_remove_roots();
    registration_end(r);
    access_end(r);
    return ran ? COLLECTED : may_collect ? REFUSED : LEASE_EXPIRED;
}

/* The reserve opens before the gate closes, and closes after the gate opens. So light code can
 * always get memory from one of the two. */
static collection_outcome collect_behind_gate(thread_record *r, bool is_concurrent,
                                              bool *had_waiters) {
    if (is_concurrent) {
        restock_reserve(r);
        reserve_open();
    }
    gate_close();
    phases_set_concurrent(is_concurrent);
    const collection_outcome outcome = collect_now(r);
    phases_set_concurrent(false);
    *had_waiters = gate_open();
    reserve_close();
    return outcome;
}

/* The collection stays pending, to be tried again, in two cases. One is that the lease on static
 * data expired. The other is that bdwgc refused to collect, and a thread bound GC-inhibit while
 * schedule.lock was released: that binding may be why bdwgc refused. */
void collector_run_collection(thread_record *r) {
    const uint64_t number = ++schedule.begun;
    const uint64_t bindings = schedule.bindings;
    const bool is_concurrent =
        library_barrier() != NULL && schedule.finished >= schedule.stops_all_until;
    schedule.running = true;
    foster_lock_release(&schedule.lock);

    const uint32_t stops = handshake_stop_count();
    const int64_t start = sys_clock();
    bool had_waiters = false;
    const collection_outcome outcome = collect_behind_gate(r, is_concurrent, &had_waiters);
    const int64_t end = sys_clock();
    const bool delayed_others =
        had_waiters || handshake_stop_count() != stops || access_is_in_demand();
    if (outcome == COLLECTED) {
        shares_note_duration(end - start);
    }

    lock_acquire_outside(&schedule.lock);
    schedule.running = false;
    if (outcome == COLLECTED || (outcome == REFUSED && schedule.bindings == bindings)) {
        schedule.finished = number;
        schedule.succeeded = outcome == COLLECTED;
        schedule.pending = false;
        schedule.finished_at = end;
        schedule.rest_until = delayed_others ? end + (end - start) : 0;
    }
    static_data_release();
    event_count_signal(&schedule.changed);
}

static void release_dependents(void) {
    if (dependents_have_dead()) {
        foster_lock_release(&schedule.lock);
        dependents_release_dead();
        lock_acquire_outside(&schedule.lock);
    }
}

typedef struct {
    sys_start start;
    void (*prepare)(void *);
    void *data;
    bool prepared;
} thread_start;

static thread_start the_start;

static void run_thread(sys_start *unused) {
    (void)unused;
    thread_record own = {.os_id = sys_thread_id()};
    sys_signals_block(bdwgc_signals()); /* the marker threads inherit this too */
    sys_name_this_thread("foster-gc");
    if (!the_start.prepared) {
        the_start.prepare(the_start.data);
    }
    lock_acquire_outside(&schedule.lock);
    the_start.prepared = true;
    event_count_signal(&schedule.changed);
    for (;;) {
        /* The count is read first, since a lease is granted without the schedule's lock. */
        const uint32_t seen = atomic_load(&schedule.wanted.count);
        release_dependents();
        restock_top_up(&own);
        const int64_t next_trim = trim_schedule();
        if (schedule_may_begin()) {
            loader_thread_start_if_needed(); /* releases the lock, so the test is repeated */
        }
        if (schedule_may_begin() &&
            (!loader_thread_will_grant_lease() || static_data_take_lease())) {
            collector_run_collection(&own);
        } else {
            schedule_await_work(seen, next_trim);
        }
    }
}

bool collector_thread_ensure(void) {
    if (!schedule.has_thread && !schedule.may_not_spawn) {
        schedule.has_thread = spawn_with_signals_blocked(SERVICE_STACK_SIZE, &the_start.start);
    }
    return schedule.has_thread;
}

bool collector_thread_start(void (*prepare)(void *), void *data) {
    lock_acquire_outside(&schedule.lock);
    the_start = (thread_start){{run_thread}, prepare, data, false};
    const bool started = collector_thread_ensure();
    while (started && !the_start.prepared) {
        schedule_await_change(FOSTER_NEVER);
    }
    foster_lock_release(&schedule.lock);
    return started;
}

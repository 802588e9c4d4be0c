/* The collector thread, and the gate between it and the holders of GC-inhibit.
 *
 * A holder may need bdwgc's lock to allocate, so a collection cannot wait for holders once it has
 * begun. bdwgc is disabled instead, from the first holder to the last. Holders that overlap would
 * keep it so for ever; hence the gate shuts when a collection is wanted, and opens when it has run.
 */
#include "threads/collector/collector-thread.h"

#include "common/os/wipe-stack.h"
#include "threads/base/hooks.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/registration.h"
#include "threads/bdwgc/sanitizers.h"
#include "threads/bdwgc/sharing.h"
#include "threads/bdwgc/static-data.h"
#include "threads/heap/limit.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/handshake.h"
#include "threads/safepoint/lock.h"

enum {
    STACK_SIZE = 1 << 20,
    POLL_TIME = 10 * MILLISECOND,    /* how often a waiter asks whether to give up */
    LOADER_DELAY = 100 * MILLISECOND /* how long allocation waits for the loader's lock */
};

static struct {
    foster_lock lock;    /* guards the rest */
    event_count changed; /* for the threads that wait for the collector thread */
    event_count wanted;  /* for that thread, and the loader thread */
    bool has_thread, has_loader_thread, may_not_spawn;
    unsigned inhibitors;
    unsigned adoptions; /* that are under way; each is a holder for part of that time */
    uint64_t bindings;
    bool pending, running;
    enum { NO_FORK, FORK_WAITS, FORK_PROCEEDS } fork;
    unsigned lease_granters;  /* threads that hold the loader's lock, or want it; see statics.h */
    int64_t loader_asked_at;  /* when the loader thread began its offer, or FOSTER_NEVER */
    uint64_t begun, finished; /* the numbers of the latest collections */
    bool succeeded;           /* the latest to finish was not refused */
    int64_t finished_at, rest_until;
} schedule = {.loader_asked_at = FOSTER_NEVER};

/* Every static function is called with the gate locked, unless it locks it. */

static void schedule_await_change(int64_t deadline) {
    const uint32_t seen = atomic_load(&schedule.changed.count);
    foster_lock_release(&schedule.lock);
    event_count_wait(&schedule.changed, seen, deadline);
    lock_acquire_outside(&schedule.lock);
}

/* A fork waits for the threads at the loader, which may be waiting for a collection. */
static bool schedule_may_begin(void) {
    return schedule.pending && schedule.inhibitors == 0 && !schedule.running &&
           (schedule.fork == NO_FORK ||
            (schedule.fork == FORK_WAITS && schedule.lease_granters > 0));
}

static GC_word collection_count(void) {
    struct GC_prof_stats_s now;
    GC_get_prof_stats(&now, sizeof now); /* it waits for a collection that is under way */
    return now.gc_no;
}

typedef enum { COLLECTED, REFUSED, LEASE_EXPIRED } collection_outcome;

__attribute__((noinline)) static collection_outcome collect_now(thread_record *r) {
    void *const bottom = __builtin_frame_address(0);
    access_begin(r, bottom);
    registration_begin(r, bottom);
    const GC_word before = collection_count();
    const bool may_collect = static_data_add_roots();
    if (may_collect) {
        sys_wipe_stack(); /* of what the last collection, and its finalizers, left there */
        sharing_collect();
    }
    const bool ran = collection_count() != before; /* one of the host's does as well */
    static_data_remove_roots();
    registration_end(r);
    access_end(r);
    return ran ? COLLECTED : may_collect ? REFUSED : LEASE_EXPIRED;
}

/* The gate is unlocked meanwhile, so a holder that does not await its turn may yet get in first.
 * Then nothing has finished, and neither has it if the offer of static data lapsed. */
static void run_collection(thread_record *r) {
    const uint64_t number = ++schedule.begun;
    const uint64_t bindings = schedule.bindings;
    schedule.running = true;
    foster_lock_release(&schedule.lock);

    const uint32_t stops = handshake_stop_count();
    const int64_t start = sys_clock();
    const collection_outcome outcome = collect_now(r);
    const int64_t end = sys_clock();
    const bool delayed_others = handshake_stop_count() != stops || access_is_in_demand();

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

/* The thread blocks bdwgc's signals too, as will the marker threads, which inherit its mask. */
static bool spawn(sys_start *start) {
    sys_signal_mask mask;
    sys_signals_defer((sys_stop_signals){-1, -1}, &mask);
    const bool started = sys_spawn(STACK_SIZE, start);
    sys_signals_restore(&mask);
    return started;
}

static void schedule_await_work(uint32_t seen) {
    foster_lock_release(&schedule.lock);
    event_count_wait(&schedule.wanted, seen, FOSTER_NEVER);
    lock_acquire_outside(&schedule.lock);
}

static void grant_lease(void) {
    const uint32_t releases = static_data_release_count();
    schedule.lease_granters++;
    foster_lock_release(&schedule.lock);
    if (!static_data_grant_lease(releases, &schedule.wanted)) {
        sleep_until(sys_clock() + POLL_TIME); /* for memory to come free */
    }
    lock_acquire_outside(&schedule.lock);
    schedule.lease_granters--;
    event_count_signal(&schedule.changed);
}

static void run_loader_thread(sys_start *start) {
    (void)start;
    sys_name_this_thread("foster-loader");
    lock_acquire_outside(&schedule.lock);
    for (;;) {
        const uint32_t seen = atomic_load(&schedule.wanted.count);
        if (schedule_may_begin() && static_data_needs_lease()) {
            schedule.loader_asked_at = sys_clock();
            grant_lease();
            schedule.loader_asked_at = FOSTER_NEVER;
        } else {
            schedule_await_work(seen);
        }
    }
}

/* Starts the loader thread if it is needed. Without it, bdwgc lists the modules for itself. The
 * gate is unlocked meanwhile, since to start a thread may take a lock of the loader's. */
static bool needs_offer(void) {
    static sys_start start = {run_loader_thread};
    if (static_data_needs_lease() && !schedule.has_loader_thread) {
        schedule.has_loader_thread = true;
        foster_lock_release(&schedule.lock);
        const bool started = spawn(&start);
        lock_acquire_outside(&schedule.lock);
        schedule.has_loader_thread = started;
    }
    return static_data_needs_lease() && schedule.has_loader_thread;
}

typedef struct {
    sys_start start;
    void (*prepare)(void *);
    void *data;
    bool prepared;
} thread_start;

static thread_start the_start;

static void run_thread(sys_start *start) {
    thread_start *l = (thread_start *)start;
    thread_record own = {.os_id = sys_thread_id()};
    sys_name_this_thread("foster-gc");
    if (!l->prepared) {
        l->prepare(l->data);
    }
    lock_acquire_outside(&schedule.lock);
    l->prepared = true;
    event_count_signal(&schedule.changed);
    for (;;) {
        const uint32_t seen = atomic_load(&schedule.wanted.count); /* an offer takes no lock */
        const bool awaits_offer = schedule_may_begin() && needs_offer();
        if (schedule_may_begin() && (!awaits_offer || static_data_take_lease())) {
            run_collection(&own);
        } else {
            schedule_await_work(seen);
        }
    }
}

static bool ensure_thread(void) {
    schedule.has_thread =
        schedule.has_thread || (!schedule.may_not_spawn && spawn(&the_start.start));
    return schedule.has_thread;
}

bool collector_thread_start(void (*prepare)(void *), void *data) {
    lock_acquire_outside(&schedule.lock);
    the_start = (thread_start){{run_thread}, prepare, data, false};
    const bool started = ensure_thread();
    while (started && !the_start.prepared) {
        schedule_await_change(FOSTER_NEVER);
    }
    foster_lock_release(&schedule.lock);
    return started;
}

void loader_thread_start_early(void) {
    lock_acquire_outside(&schedule.lock);
    needs_offer();
    foster_lock_release(&schedule.lock);
}

static bool loader_thread_has_waited(int64_t time) {
    return sys_clock() - time >= schedule.loader_asked_at;
}

/* Whether the collection cannot begin because another thread keeps the loader's lock. That thread
 * may be a callback that is waiting for the caller. */
static bool loader_lock_blocks_collection(void) {
    return schedule_may_begin() && loader_thread_has_waited(LOADER_DELAY) &&
           !sys_owns_loader_lock();
}

/* Ends a thread's wait for a collection, by unlocking the gate. */
static void stop_waiting(void) {
    static atomic_bool said;
    const bool put_off =
        !said && loader_thread_has_waited(STALL_TIME) && loader_lock_blocks_collection();
    foster_lock_release(&schedule.lock);
    if (put_off && !atomic_exchange(&said, true)) {
        hooks_log("collection is put off while a thread keeps the loader's lock, as it does within "
                  "dl_iterate_phdr");
    }
}

/* Waits a while for the collection that the gate is shut for. */
static void await_progress(thread_record *r) {
    if (!schedule_may_begin()) {
        schedule_await_change(schedule.running ? FOSTER_NEVER : sys_clock() + POLL_TIME);
    } else if (!ensure_thread()) { /* the child of a fork may be unable to start it */
        run_collection(r);
    } else if (static_data_needs_lease() && sys_owns_loader_lock()) {
        grant_lease();
    } else {
        event_count_signal(&schedule.wanted);
        schedule_await_change(sys_clock() + POLL_TIME);
    }
}

/* After a refusal, each refill would otherwise ask again. */
static void schedule_if_due(void) {
    if (!schedule.pending &&
        (schedule.succeeded || sys_clock() >= schedule.finished_at + POLL_TIME)) {
        schedule.pending = pace_collection_is_due(heap_measure());
    }
}

/* An adoption waits only for other adoptions, which are brief. Its call may have a deadline. */
static bool should_wait(const thread_record *r) {
    return r->stage == STAGE_BUILT ? !record_should_give_up(r)
                                   : schedule.inhibitors <= schedule.adoptions;
}

/* It lets the thread through in the end, since a holder may be waiting for this very thread. */
void await_due_collection(thread_record *r) {
    lock_acquire_outside(&schedule.lock);
    if (schedule.inhibitors > 0) {
        schedule_if_due();
    }
    const uint64_t finished = schedule.finished;
    const int64_t deadline = schedule.pending ? sys_clock() + STALL_TIME : 0;
    bool overdue = false;
    while (schedule.pending && schedule.finished == finished && !overdue && should_wait(r) &&
           !loader_lock_blocks_collection()) {
        await_progress(r);
        overdue = schedule.pending && schedule.finished == finished && schedule.inhibitors > 0 &&
                  sys_clock() >= deadline;
    }
    stop_waiting();
    if (overdue) {
        hooks_log("a collection has been due for seconds, but a thread still holds GC-inhibit");
    }
}

void inhibit_begin_adoption(thread_record *r) {
    await_due_collection(r);
    lock_acquire_outside(&schedule.lock);
    schedule.adoptions++;
    foster_lock_release(&schedule.lock);
}

void inhibit_end_adoption(void) {
    lock_acquire_outside(&schedule.lock);
    schedule.adoptions--;
    foster_lock_release(&schedule.lock);
}

void add_inhibitor(void) {
    lock_acquire_outside(&schedule.lock);
    schedule.bindings++;
    if (schedule.inhibitors++ == 0) {
        static_data_release();
        GC_disable();
    }
    foster_lock_release(&schedule.lock);
}

void remove_inhibitor(void) {
    lock_acquire_outside(&schedule.lock);
    if (--schedule.inhibitors == 0) {
        GC_enable();
        schedule_if_due();
    }
    if (schedule_may_begin()) {
        event_count_signal(&schedule.wanted);
        event_count_signal(&schedule.changed);
    }
    foster_lock_release(&schedule.lock);
}

void collector_keep_pace(thread_record *r) {
    lock_acquire_outside(&schedule.lock);
    schedule_if_due();
    const uint64_t finished = schedule.finished;
    while (schedule.pending && schedule.finished == finished && schedule.inhibitors == 0 &&
           !loader_lock_blocks_collection()) {
        await_progress(r);
    }
    stop_waiting();
    access_run_host_finalizers(r);
}

static int64_t deadline_for_inhibitors(collection_reason reason) {
    return reason == COLLECT_ON_REQUEST ? FOSTER_NEVER
           : reason == COLLECT_FOR_ROOM ? sys_clock() + STALL_TIME
                                        : 0;
}

/* For a waiter that the loader's lock is in the way of. It sets the deadline the first time. */
static bool gives_up_on_loader(const thread_record *r, collection_reason reason,
                               int64_t *deadline) {
    if (*deadline == FOSTER_NEVER) {
        *deadline = reason == COLLECT_UNLESS_INHIBITED ? 0 : sys_clock() + STALL_TIME;
    }
    return sys_clock() >= *deadline || record_should_give_up(r);
}

/* Threads that ask together share one collection. No lock here is fair, so a loop that requests one
 * after another would starve all other threads, if it did not rest in between. */
bool collector_collect(thread_record *r, collection_reason reason) {
    if (r->inhibits > 0) {
        return false;
    }
    access_register_if_expected(r);
    const int64_t deadline = deadline_for_inhibitors(reason);
    int64_t loader_deadline = FOSTER_NEVER;
    lock_acquire_outside(&schedule.lock);
    const uint64_t wanted = schedule.begun + 1;
    while (schedule.finished < wanted) {
        if (schedule.running) {
            await_progress(r);
        } else if ((schedule.inhibitors > 0 &&
                    (sys_clock() >= deadline || record_should_give_up(r))) ||
                   (loader_lock_blocks_collection() &&
                    gives_up_on_loader(r, reason, &loader_deadline))) {
            break;
        } else if (reason == COLLECT_ON_REQUEST && !schedule.pending &&
                   sys_clock() < schedule.rest_until) {
            if (record_should_give_up(r)) {
                break;
            }
            const int64_t next_poll = sys_clock() + POLL_TIME;
            schedule_await_change(next_poll < schedule.rest_until ? next_poll
                                                                  : schedule.rest_until);
        } else {
            schedule.pending = true;
            await_progress(r);
        }
    }
    const bool ran = schedule.finished >= wanted && schedule.succeeded;
    stop_waiting();
    access_run_host_finalizers(r);
    return ran;
}

/* glibc does not free the loader's lock in the child. The wait is bounded, since the thread that
 * forks may be what keeps the loader thread from that lock. */
void schedule_pause_for_fork(void) {
    lock_acquire_outside(&schedule.lock);
    schedule.fork = FORK_WAITS;
    int64_t deadline = sys_clock() + STALL_TIME;
    while (schedule.running || (schedule.lease_granters > 0 && sys_clock() < deadline)) {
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

/* The child starts a thread only when it first needs a collection, since most only exec. */
void schedule_after_fork_in_child(void) {
    const bool inhibits = this_record != NULL && this_record->inhibits > 0;
    if (schedule.inhibitors > 0 && !inhibits) {
        GC_enable();
    }
    schedule.inhibitors = inhibits;
    schedule.adoptions = this_record != NULL && this_record->stage == STAGE_BUILDING;
    schedule.lease_granters = 0;
    schedule.loader_asked_at = FOSTER_NEVER;
    static_data_after_fork();
    schedule.may_not_spawn = sanitizer_watches_threads(); /* it would kill the child for that */
    schedule.has_thread = schedule.has_loader_thread = schedule.pending = schedule.running = false;
    schedule.fork = NO_FORK;
}

/* The collector thread, and the gate between it and the holders of GC-inhibit.
 *
 * A holder may need bdwgc's lock to allocate, so a collection cannot wait for holders once it has
 * begun. bdwgc is disabled instead, from the first holder to the last. Holders that overlap would
 * keep it so for ever; hence the gate shuts when a collection is wanted, and opens when it has run.
 */
#include "threads/collector.h"

#include "common/os/wipe-stack.h"
#include "threads/door.h"
#include "threads/heap.h"
#include "threads/hooks.h"
#include "threads/mutex.h"
#include "threads/os/bdwgc.h"
#include "threads/registration.h"
#include "threads/roster.h"
#include "threads/sanitizer.h"
#include "threads/sharing.h"
#include "threads/statics.h"

enum {
    STACK_SIZE = 1 << 20,
    POLL_TIME = 10 * MILLISECOND,    /* how often a waiter asks whether to give up */
    LOADER_DELAY = 100 * MILLISECOND /* how long allocation waits for the loader's lock */
};

static struct {
    foster_lock lock; /* guards the rest */
    beacon changed;   /* for the threads that wait for the collector thread */
    beacon wanted;    /* for that thread, and the loader thread */
    bool has_thread, has_loader_thread, may_not_spawn;
    unsigned holders;
    unsigned adoptions; /* that are under way; each is a holder for part of that time */
    uint64_t admissions;
    bool shut, running;
    enum { NO_FORK, FORK_WAITS, FORK_PROCEEDS } fork;
    unsigned at_loader;       /* threads that hold the loader's lock, or want it; see statics.h */
    int64_t loader_asked_at;  /* when the loader thread began its offer, or FOSTER_NEVER */
    uint64_t begun, finished; /* the numbers of the latest collections */
    bool succeeded;           /* the latest to finish was not refused */
    int64_t finished_at, rest_until;
} gate = {.loader_asked_at = FOSTER_NEVER};

/* Every static function is called with the gate locked, unless it locks it. */

static void await_change(int64_t deadline) {
    const uint32_t seen = atomic_load(&gate.changed.count);
    foster_lock_release(&gate.lock);
    beacon_wait(&gate.changed, seen, deadline);
    mutex_acquire(&gate.lock);
}

/* A fork waits for the threads at the loader, which may be waiting for a collection. */
static bool may_begin(void) {
    return gate.shut && gate.holders == 0 && !gate.running &&
           (gate.fork == NO_FORK || (gate.fork == FORK_WAITS && gate.at_loader > 0));
}

static GC_word collection_count(void) {
    struct GC_prof_stats_s now;
    GC_get_prof_stats(&now, sizeof now); /* it waits for a collection that is under way */
    return now.gc_no;
}

typedef enum { COLLECTED, REFUSED, OFFER_LAPSED } collection_outcome;

__attribute__((noinline)) static collection_outcome collect_now(thread_record *r) {
    void *const bottom = __builtin_frame_address(0);
    door_enter(r, bottom);
    registration_begin(r, bottom);
    const GC_word before = collection_count();
    const bool may_collect = statics_add_roots();
    if (may_collect) {
        sys_wipe_stack(); /* of what the last collection, and its finalizers, left there */
        sharing_collect();
    }
    const bool ran = collection_count() != before; /* one of the host's does as well */
    statics_remove_roots();
    registration_end(r);
    door_leave(r);
    return ran ? COLLECTED : may_collect ? REFUSED : OFFER_LAPSED;
}

/* The gate is unlocked meanwhile, so a holder that does not await its turn may yet get in first.
 * Then nothing has finished, and neither has it if the offer of static data lapsed. */
static void run_collection(thread_record *r) {
    const uint64_t number = ++gate.begun;
    const uint64_t admissions = gate.admissions;
    gate.running = true;
    foster_lock_release(&gate.lock);

    const uint32_t stops = roster_stops();
    const int64_t start = sys_clock();
    const collection_outcome outcome = collect_now(r);
    const int64_t end = sys_clock();
    const bool delayed_others = roster_stops() != stops || door_has_visitors();

    mutex_acquire(&gate.lock);
    gate.running = false;
    if (outcome == COLLECTED || (outcome == REFUSED && gate.admissions == admissions)) {
        gate.finished = number;
        gate.succeeded = outcome == COLLECTED;
        gate.shut = false;
        gate.finished_at = end;
        gate.rest_until = delayed_others ? end + (end - start) : 0;
    }
    statics_release();
    beacon_signal(&gate.changed);
}

/* The thread blocks bdwgc's signals too, as will the marker threads, which inherit its mask. */
static bool spawn(sys_start *start) {
    sys_signal_mask mask;
    sys_signals_defer((sys_stop_signals){-1, -1}, &mask);
    const bool started = sys_spawn(STACK_SIZE, start);
    sys_signals_restore(&mask);
    return started;
}

static void await_wanted(uint32_t seen) {
    foster_lock_release(&gate.lock);
    beacon_wait(&gate.wanted, seen, FOSTER_NEVER);
    mutex_acquire(&gate.lock);
}

static void offer_static_data(void) {
    const uint32_t releases = statics_releases();
    gate.at_loader++;
    foster_lock_release(&gate.lock);
    if (!statics_offer(releases, &gate.wanted)) {
        sleep_until(sys_clock() + POLL_TIME); /* for memory to come free */
    }
    mutex_acquire(&gate.lock);
    gate.at_loader--;
    beacon_signal(&gate.changed);
}

static void run_loader_thread(sys_start *start) {
    (void)start;
    sys_name_this_thread("foster-loader");
    mutex_acquire(&gate.lock);
    for (;;) {
        const uint32_t seen = atomic_load(&gate.wanted.count);
        if (may_begin() && statics_need_offer()) {
            gate.loader_asked_at = sys_clock();
            offer_static_data();
            gate.loader_asked_at = FOSTER_NEVER;
        } else {
            await_wanted(seen);
        }
    }
}

/* Starts the loader thread if it is needed. Without it, bdwgc lists the modules for itself. The
 * gate is unlocked meanwhile, since to start a thread may take a lock of the loader's. */
static bool needs_offer(void) {
    static sys_start start = {run_loader_thread};
    if (statics_need_offer() && !gate.has_loader_thread) {
        gate.has_loader_thread = true;
        foster_lock_release(&gate.lock);
        const bool started = spawn(&start);
        mutex_acquire(&gate.lock);
        gate.has_loader_thread = started;
    }
    return statics_need_offer() && gate.has_loader_thread;
}

typedef struct {
    sys_start start;
    void (*prepare)(void *);
    void *data;
    bool prepared;
} launch;

static launch the_launch;

static void run_thread(sys_start *start) {
    launch *l = (launch *)start;
    thread_record own = {.os_id = sys_thread_id()};
    sys_name_this_thread("foster-gc");
    if (!l->prepared) {
        l->prepare(l->data);
    }
    mutex_acquire(&gate.lock);
    l->prepared = true;
    beacon_signal(&gate.changed);
    for (;;) {
        const uint32_t seen = atomic_load(&gate.wanted.count); /* an offer takes no lock */
        const bool awaits_offer = may_begin() && needs_offer();
        if (may_begin() && (!awaits_offer || statics_take_offer())) {
            run_collection(&own);
        } else {
            await_wanted(seen);
        }
    }
}

static bool ensure_thread(void) {
    gate.has_thread = gate.has_thread || (!gate.may_not_spawn && spawn(&the_launch.start));
    return gate.has_thread;
}

bool collector_start(void (*prepare)(void *), void *data) {
    mutex_acquire(&gate.lock);
    the_launch = (launch){{run_thread}, prepare, data, false};
    const bool started = ensure_thread();
    while (started && !the_launch.prepared) {
        await_change(FOSTER_NEVER);
    }
    foster_lock_release(&gate.lock);
    return started;
}

void collector_expect_static_data(void) {
    mutex_acquire(&gate.lock);
    needs_offer();
    foster_lock_release(&gate.lock);
}

static bool loader_thread_has_waited(int64_t time) {
    return sys_clock() - time >= gate.loader_asked_at;
}

/* Whether the collection cannot begin because another thread keeps the loader's lock. That thread
 * may be a callback that is waiting for the caller. */
static bool loader_is_in_the_way(void) {
    return may_begin() && loader_thread_has_waited(LOADER_DELAY) && !sys_holds_loader_lock();
}

/* Ends a thread's wait for a collection, by unlocking the gate. */
static void stop_waiting(void) {
    static atomic_bool said;
    const bool put_off = !said && loader_thread_has_waited(PATIENCE) && loader_is_in_the_way();
    foster_lock_release(&gate.lock);
    if (put_off && !atomic_exchange(&said, true)) {
        hooks_log("collection is put off while a thread keeps the loader's lock, as it does within "
                  "dl_iterate_phdr");
    }
}

/* Waits a while for the collection that the gate is shut for. */
static void await_progress(thread_record *r) {
    if (!may_begin()) {
        await_change(gate.running ? FOSTER_NEVER : sys_clock() + POLL_TIME);
    } else if (!ensure_thread()) { /* the child of a fork may be unable to start it */
        run_collection(r);
    } else if (statics_need_offer() && sys_holds_loader_lock()) {
        offer_static_data();
    } else {
        beacon_signal(&gate.wanted);
        await_change(sys_clock() + POLL_TIME);
    }
}

/* After a refusal, each refill would otherwise ask again. */
static void shut_if_due(void) {
    if (!gate.shut && (gate.succeeded || sys_clock() >= gate.finished_at + POLL_TIME)) {
        gate.shut = heap_needs_collection(heap_measure());
    }
}

/* An adoption waits only for other adoptions, which are brief. Its call may have a deadline. */
static bool should_wait(const thread_record *r) {
    return r->stage == STAGE_BUILT ? !record_gives_up(r) : gate.holders <= gate.adoptions;
}

/* It lets the thread through in the end, since a holder may be waiting for this very thread. */
void collector_await_turn(thread_record *r) {
    mutex_acquire(&gate.lock);
    if (gate.holders > 0) {
        shut_if_due();
    }
    const uint64_t finished = gate.finished;
    const int64_t deadline = gate.shut ? sys_clock() + PATIENCE : 0;
    bool overdue = false;
    while (gate.shut && gate.finished == finished && !overdue && should_wait(r) &&
           !loader_is_in_the_way()) {
        await_progress(r);
        overdue =
            gate.shut && gate.finished == finished && gate.holders > 0 && sys_clock() >= deadline;
    }
    stop_waiting();
    if (overdue) {
        hooks_log("a collection has been due for seconds, but a thread still holds GC-inhibit");
    }
}

void collector_begin_adoption(thread_record *r) {
    collector_await_turn(r);
    mutex_acquire(&gate.lock);
    gate.adoptions++;
    foster_lock_release(&gate.lock);
}

void collector_end_adoption(void) {
    mutex_acquire(&gate.lock);
    gate.adoptions--;
    foster_lock_release(&gate.lock);
}

void collector_add_holder(void) {
    mutex_acquire(&gate.lock);
    gate.admissions++;
    if (gate.holders++ == 0) {
        statics_release();
        GC_disable();
    }
    foster_lock_release(&gate.lock);
}

void collector_remove_holder(void) {
    mutex_acquire(&gate.lock);
    if (--gate.holders == 0) {
        GC_enable();
        shut_if_due();
    }
    if (may_begin()) {
        beacon_signal(&gate.wanted);
        beacon_signal(&gate.changed);
    }
    foster_lock_release(&gate.lock);
}

void collector_keep_pace(thread_record *r) {
    mutex_acquire(&gate.lock);
    shut_if_due();
    const uint64_t finished = gate.finished;
    while (gate.shut && gate.finished == finished && gate.holders == 0 && !loader_is_in_the_way()) {
        await_progress(r);
    }
    stop_waiting();
    door_finalize(r);
}

static int64_t deadline_for_holders(collection_reason reason) {
    return reason == COLLECT_ON_REQUEST ? FOSTER_NEVER
           : reason == COLLECT_FOR_ROOM ? sys_clock() + PATIENCE
                                        : 0;
}

/* For a waiter that the loader's lock is in the way of. It sets the deadline the first time. */
static bool gives_up_on_loader(const thread_record *r, collection_reason reason,
                               int64_t *deadline) {
    if (*deadline == FOSTER_NEVER) {
        *deadline = reason == COLLECT_UNLESS_HELD ? 0 : sys_clock() + PATIENCE;
    }
    return sys_clock() >= *deadline || record_gives_up(r);
}

/* Threads that ask together share one collection. No lock here is fair, so a loop that requests one
 * after another would starve all other threads, if it did not rest in between. */
bool collector_collect(thread_record *r, collection_reason reason) {
    if (r->inhibits > 0) {
        return false;
    }
    door_pass(r);
    const int64_t deadline = deadline_for_holders(reason);
    int64_t loader_deadline = FOSTER_NEVER;
    mutex_acquire(&gate.lock);
    const uint64_t wanted = gate.begun + 1;
    while (gate.finished < wanted) {
        if (gate.running) {
            await_progress(r);
        } else if ((gate.holders > 0 && (sys_clock() >= deadline || record_gives_up(r))) ||
                   (loader_is_in_the_way() && gives_up_on_loader(r, reason, &loader_deadline))) {
            break;
        } else if (reason == COLLECT_ON_REQUEST && !gate.shut && sys_clock() < gate.rest_until) {
            if (record_gives_up(r)) {
                break;
            }
            const int64_t next_poll = sys_clock() + POLL_TIME;
            await_change(next_poll < gate.rest_until ? next_poll : gate.rest_until);
        } else {
            gate.shut = true;
            await_progress(r);
        }
    }
    const bool ran = gate.finished >= wanted && gate.succeeded;
    stop_waiting();
    door_finalize(r);
    return ran;
}

/* glibc does not free the loader's lock in the child. The wait is bounded, since the thread that
 * forks may be what keeps the loader thread from that lock. */
void collector_pause_for_fork(void) {
    mutex_acquire(&gate.lock);
    gate.fork = FORK_WAITS;
    int64_t deadline = sys_clock() + PATIENCE;
    while (gate.running || (gate.at_loader > 0 && sys_clock() < deadline)) {
        const bool was_running = gate.running;
        await_change(sys_clock() + POLL_TIME);
        deadline = was_running ? sys_clock() + PATIENCE : deadline;
    }
    gate.fork = FORK_PROCEEDS;
    foster_lock_release(&gate.lock);
}

void collector_lock_for_fork(void) {
    mutex_acquire(&gate.lock);
}

void collector_after_fork_in_parent(void) {
    gate.fork = NO_FORK;
    beacon_signal(&gate.wanted);
    beacon_signal(&gate.changed);
    foster_lock_release(&gate.lock);
}

/* The child starts a thread only when it first needs a collection, since most only exec. */
void collector_after_fork_in_child(void) {
    const bool holds = this_record != NULL && this_record->inhibits > 0;
    if (gate.holders > 0 && !holds) {
        GC_enable();
    }
    gate.holders = holds;
    gate.adoptions = this_record != NULL && this_record->stage == STAGE_BUILDING;
    gate.at_loader = 0;
    gate.loader_asked_at = FOSTER_NEVER;
    statics_after_fork();
    gate.may_not_spawn = sanitizer_watches_threads(); /* it would kill the child for that */
    gate.has_thread = gate.has_loader_thread = gate.shut = gate.running = false;
    gate.fork = NO_FORK;
}

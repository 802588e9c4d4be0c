/* Light code beside a host that uses bdwgc itself. */
/* link: libfoster-threads.o */
#include "tests/threads/stages.h"

#include "tests/threads/moved-lists.h"

static void start_with_lists(void) {
    shares_bdwgc = true;
    start_staged(0);
    call_on_new_thread(make_lists);
}

/* ---- The host's collections ---- */

static void collect_as_host(void) {
    REQUIRE(foster_thread_attach() == FOSTER_OK);
    GC_gcollect();
}

static void require_end(foster_thread *thread) {
    (void)thread;
    REQUIRE(!is_suspended());
}

static void enter_during_hosts_collection(void) {
    collect_until(AFTER_TRACING);
    REQUIRE(!foster_barrier_is_on(&barrier));
    resume_soon();
    call_light(require_end);
    finish_collection();
}

static void hosts_collection_stops_all(void) {
    start_with_lists();
    requesters_routine = collect_as_host;
    require_one_wait(FOSTER_WAITED_FOR_OTHER_CODE, enter_during_hosts_collection);
    call(check_lists);
}

enum { LONG_LENGTH = 100000, SHORT_LENGTH = 1000 };

static void make_long_list(foster_thread *thread) {
    second_root = make_list(thread, 0, LONG_LENGTH);
}

static void allocate_beside_long_list(foster_thread *thread) {
    REQUIRE(is_list(make_list(thread, 1, SHORT_LENGTH), 1, SHORT_LENGTH) &&
            is_list(second_root, 0, LONG_LENGTH));
}

/* The host's collection frees what was left of the reserve, and the long list reuses it. */
static void hosts_collection_drops_reserve(void) {
    start_with_lists();
    call(collect);
    on_threads(1, collect_as_host);
    call_on_new_thread(make_long_list);
    call_light_at(BEFORE_TRACING, allocate_beside_long_list);
    call(check_lists);
}

/* ---- Attached threads ---- */

static void poll_through_collections(foster_thread *thread) {
    while (!finished) {
        poll_once(thread);
    }
}

static void keep_polling_attached(void) {
    REQUIRE(foster_thread_attach() == FOSTER_OK);
    call_light(poll_through_collections);
}

/* If bdwgc suspended the thread before it had reached a safepoint, it would never reach one. */
static void attached_thread_is_stopped_first(void) {
    team poller;
    start_with_lists();
    const int adopted = created;
    start(&poller, 1, keep_polling_attached);
    await_count(&created, adopted + 1);
    for (int i = 0; i < 10; i++) {
        call_light_at(BEFORE_TRACING, move_lists);
    }
    finish(&poller);
    call(check_lists);
}

static GC_on_collection_event_proc next_event_hook;
static atomic_int unmarked_at_restart = -1;

static void GC_CALLBACK count_unmarked_at_restart(GC_EventType event) {
    next_event_hook(event);
    if (event == GC_EVENT_PRE_START_WORLD) {
        int count = 0;
        for (size_t i = 0; i < LISTS; i++) {
            count += !GC_is_marked(untag(untag(lists()[i])->rest));
        }
        unmarked_at_restart = count;
    }
}

/* The host's threads have no barrier, so they must find nothing that has yet to be scanned. */
static void logs_are_traced_before_restart(void) {
    start_with_lists();
    next_event_hook = GC_get_on_collection_event();
    GC_set_on_collection_event(count_unmarked_at_restart);
    call_light_at(BEFORE_TRACING, move_lists);
    REQUIRE(unmarked_at_restart == 0);
}

/* ---- The host's stop function ---- */

static atomic_bool abandons;

static int GC_CALLBACK should_abandon(void) {
    return abandons;
}

static void fail_to_collect(foster_thread *thread) {
    REQUIRE(!foster_thread_collect(thread));
}

static void ask_in_vain(void) {
    call(fail_to_collect);
}

/* The log must not be freed until this thread, which is adding to it, has stopped. */
static void move_lists_and_abandon(foster_thread *thread) {
    move_lists(thread);
    const bool was_marking = foster_barrier_is_on(&barrier);
    abandons = true;
    resume_collection();
    while (foster_barrier_is_on(&barrier) && !foster_thread_requested(thread)) {
        store(&lists()[0], lists()[0]);
    }
    REQUIRE(foster_barrier_is_on(&barrier) == was_marking);
}

static void abandoned_collection(void) {
    start_with_lists();
    GC_set_stop_func(should_abandon);
    for (stage where = BEFORE_SNAPSHOT; where <= BEFORE_TRACING; where++) {
        requesters_routine = ask_in_vain;
        call_light_at(where, move_lists_and_abandon);
        REQUIRE(!foster_barrier_is_on(&barrier));
        abandons = false;
        call(work);
        requesters_routine = ask_for_collection;
        call_light_at(BEFORE_TRACING, move_lists);
        call(check_lists);
    }
}

/* ---- The host's finalizers ---- */

static pthread_t hosts_thread;
static atomic_int finalized;

static void allocate_a_little(foster_thread *thread) {
    REQUIRE(is_list(make_list(thread, 1, 100), 1, 100));
}

static void GC_CALLBACK finalize(void *object, void *data) {
    (void)object;
    (void)data;
    REQUIRE(pthread_equal(pthread_self(), hosts_thread));
    call_light(allocate_a_little);
    finalized++;
}

static void make_finalizable(void) {
    REQUIRE(foster_thread_attach() == FOSTER_OK);
    for (int i = 0; i < 100; i++) {
        GC_register_finalizer(GC_MALLOC(64), finalize, NULL, NULL, NULL);
    }
}

/* Finalizers are ready to run when the collector thread stocks the reserve. */
static void finalizers_avoid_collector_thread(void) {
    start_with_lists();
    hosts_thread = pthread_self();
    GC_set_finalize_on_demand(1);
    on_threads(1, make_finalizable);
    on_threads(1, collect_as_host);
    REQUIRE(GC_should_invoke_finalizers());
    GC_set_finalize_on_demand(0);
    call_light(collect);
    REQUIRE(finalized > 50 && !GC_get_finalize_on_demand());
}

int main(void) {
    claim("a collection that the host starts stops light code too", hosts_collection_stops_all);
    claim("the reserve does not outlast such a collection", hosts_collection_drops_reserve);
    claim("light code on an attached thread does not stall a collection",
          attached_thread_is_stopped_first);
    claim("threads go on, and lose nothing, when the host's stop function abandons marking",
          abandoned_collection);
    claim("the host's finalizers never run on the collector thread",
          finalizers_avoid_collector_thread);
    claim("what light code has moved is marked before the host's threads restart",
          logs_are_traced_before_restart);
    return tap_done();
}

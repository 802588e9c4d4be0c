/* GC-inhibit keeps collections off, and does not starve them. */
#include "tests/threads/tiny.h"

static atomic_int building, collections_started;

static void check_none_building(foster_collection_event event, const foster_threads_statistics *now,
                                void *data) {
    (void)now;
    (void)data;
    REQUIRE(building == 0);
    collections_started += event == FOSTER_COLLECTION_STARTED;
}

static foster_status build_slowly(foster_thread *thread) {
    building++;
    for (int i = 0; i < 20; i++) {
        make_list(thread, 0, 300);
        sched_yield();
    }
    building--;
    return FOSTER_OK;
}

static void adopt_many(void) {
    for (int i = 0; i < 100 || collections_started < 20; i++) {
        on_threads(1, call_once);
    }
}

static void none_while_building(void) {
    while_creating = build_slowly;
    REQUIRE(foster_set_collection_hook(check_none_building, NULL) == FOSTER_OK);
    under_collection(4, adopt_many);
}

static foster_status build_large(foster_thread *thread) {
    REQUIRE(foster_allocate(thread, (UNDER_SANITIZER ? 64 : 16) * KIB) != NULL);
    sched_yield();
    return FOSTER_OK;
}

static void do_nothing(foster_thread *thread) {
    (void)thread;
}

static void call_idly(void) {
    call(do_nothing);
}

static void churn_4000(void) {
    for (int i = 0; i < (UNDER_SANITIZER ? 25 : 250); i++) {
        on_threads(16, call_idly);
    }
}

/* Returns how many KiB the process grew by, after a first round to warm it up. */
static long run_short_lived_threads(void) {
    while_creating = build_large;
    start_tiny(0);
    churn_4000();
    /* Wine's peak goes by how many threads chanced to live at once. */
    long (*const size)(void) = under_emulator("wine") ? resident_size : peak_resident_size;
    long before = size();
    on_threads(4, churn_4000);
    foster_threads_statistics after = statistics();
    REQUIRE(after.adoptions == (UNDER_SANITIZER ? 2000 : 20000) && after.live_threads == 0);
    REQUIRE(destroyed == created && after.heap_size < 48 * MIB);
    return size() - before;
}

static void churn_is_collected(void) {
    run_short_lived_threads();
}

static void churn_is_collected_in_bounded_memory(void) {
    REQUIRE(run_short_lived_threads() < 16L * 1024);
}

static void allocate_inhibited(foster_thread *thread) {
    foster_thread_inhibit(thread);
    uint64_t before = statistics().collections;
    foster_thread_inhibit(thread);
    foster_thread_uninhibit(thread);
    for (int i = 0; i < 400; i++) {
        REQUIRE(foster_allocate_pointer_free(thread, 100 * KIB) != NULL);
    }
    REQUIRE(!foster_thread_collect(thread) && statistics().collections == before);
    foster_thread_uninhibit(thread);
    REQUIRE(statistics().collections == before + 1);
}

static void nesting(void) {
    start_tiny(0);
    call(allocate_inhibited);
}

static atomic_int bindings;

/* Unbinds only once the other runner has bound, or is plainly being kept from it. */
static void run_leg(foster_thread *thread) {
    foster_thread_inhibit(thread);
    int mine = ++bindings;
    REQUIRE(foster_allocate_pointer_free(thread, MIB) != NULL);
    for (int64_t end = foster_clock() + MILLISECONDS(50);
         bindings == mine && foster_clock() < end;) {
        sched_yield();
    }
    foster_thread_uninhibit(thread);
}

static void run_relay(void) {
    while (bindings < 200) {
        call(run_leg);
    }
}

static void overlapping_inhibitors(void) {
    start_tiny(0);
    on_threads(2, run_relay);
    REQUIRE(statistics().heap_size < 48 * MIB);
}

static void inhibit_briefly(foster_thread *thread) {
    foster_thread_inhibit(thread);
    foster_thread_uninhibit(thread);
}

static void call_and_inhibit(void) {
    call(inhibit_briefly);
}

static void join_a_newcomer(void *data) {
    (void)data;
    on_threads(1, call_once);
    REQUIRE(strstr(log_text, "still binds GC-inhibit") == NULL);
    on_threads(1, call_and_inhibit);
}

static void inhibit_and_join(foster_thread *thread) {
    foster_thread_inhibit(thread);
    REQUIRE(foster_allocate_pointer_free(thread, 40 * MIB) != NULL);
    foster_thread_outside(thread, join_a_newcomer, NULL);
    foster_thread_uninhibit(thread);
}

static void inhibitor_waits_for_newcomer(void) {
    capture_log();
    start_tiny(0);
    call(inhibit_and_join);
    REQUIRE(strstr(log_text, "still binds GC-inhibit") != NULL);
}

int main(void) {
    claim("no collection starts while a thread's object is being built", none_while_building);
    if (keeps_dead_threads()) {
        claim("short-lived threads do not starve the collector", churn_is_collected);
        tap_skip("short-lived threads do not grow the process", WHY_GROWTH_IS_UNKNOWN);
    } else {
        claim("20,000 short-lived threads neither starve the collector nor grow the process",
              churn_is_collected_in_bounded_memory);
    }
    claim("bindings nest, the heap grows under them, and the last unbinding collects", nesting);
    claim("inhibitors that always overlap do not starve the collector", overlapping_inhibitors);
    claim("an inhibitor that waits for a new thread does not deadlock",
          inhibitor_waits_for_newcomer);
    return tap_done();
}

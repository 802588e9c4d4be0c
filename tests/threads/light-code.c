/* What runs during a collection and what waits for it, and how those waits are counted. */
/* link: libfoster-threads.o */
#include "tests/threads/stages.h"

/* ---- What light code does without waiting ---- */

static void nap_outside(void *data) {
    (void)data;
    nap(1);
}

static void do_what_is_light(foster_thread *thread) {
    static foster_lock lock;
    static _Atomic uint32_t word;
    char *list = make_list(thread, 0, 100);
    store(&untag(list)->rest, make_list(thread, 1, 2));
    work(thread);
    foster_thread_request(thread, FOSTER_REQUEST_USER);
    REQUIRE(foster_thread_requested(thread));
    REQUIRE(foster_thread_safepoint(thread) == FOSTER_REQUEST_USER);
    REQUIRE(!foster_thread_requested(thread));
    REQUIRE(foster_thread_charge(thread, MIB));
    foster_threads_refund(MIB);
    foster_lock_acquire(thread, &lock);
    foster_lock_release(&lock);
    REQUIRE(foster_thread_wait(thread, &word, 0, foster_clock()) == FOSTER_WAIT_TIMED_OUT);
    foster_thread_outside(thread, nap_outside, NULL);
    REQUIRE(is_list(list, 0, 3) && foster_thread_is_light(thread));
}

static void light_code_runs(void) {
    start_staged(0);
    for (stage where = BEFORE_SNAPSHOT; where <= WHILE_CLEARING; where++) {
        collect_until(where);
        REQUIRE(foster_barrier_is_on(&barrier) == (where != BEFORE_SNAPSHOT));
        call_light(do_what_is_light);
        call_light(do_what_is_light);
        finish_collection();
        REQUIRE(!foster_barrier_is_on(&barrier));
    }
    REQUIRE(own_waits() == 0);
}

static void poll_until_marking(foster_thread *thread) {
    char *list = make_list(thread, 0, 100);
    suspend_next_collection(AFTER_TRACING);
    start(&requester, 1, ask_for_collection);
    while (!is_suspended()) {
        poll_once(thread);
    }
    resume_collection();
    while (foster_barrier_is_on(&barrier)) {
        poll_once(thread);
    }
    overwrite_freed_pairs(thread);
    REQUIRE(is_list(list, 0, 100));
}

static void one_call_spans_a_collection(void) {
    start_staged(0);
    call_light(poll_until_marking);
    finish_collection();
    REQUIRE(foster_thread_waits(FOSTER_WAITED_FOR_OTHER_CODE) == 0);
}

/* ---- Code that is not light ---- */

static void require_no_collection(foster_thread *thread) {
    (void)thread;
    REQUIRE(!is_suspended() && !foster_barrier_is_on(&barrier));
}

static stage chosen_stage;

static void enter(void) {
    collect_until(chosen_stage);
    resume_soon();
    call(require_no_collection);
    finish_collection();
}

static void waits_on_entry(void) {
    start_staged(0);
    for (chosen_stage = BEFORE_TRACING; chosen_stage <= WHILE_CLEARING; chosen_stage++) {
        require_one_wait(FOSTER_WAITED_FOR_OTHER_CODE, enter);
    }
}

static void stop_at_safepoint(foster_thread *thread) {
    suspend_next_collection(BEFORE_TRACING);
    resume_soon();
    start(&requester, 1, ask_for_collection);
    while (!foster_thread_requested(thread)) {
        nap(1);
    }
    const uint32_t ended = foster_collections_ended(0, 0);
    foster_thread_safepoint(thread);
    REQUIRE(foster_collections_ended(0, 0) == ended + 1);
}

static void poll_for_collection(void) {
    call(stop_at_safepoint);
    finish_collection();
}

static void waits_at_safepoint(void) {
    start_staged(0);
    require_one_wait(FOSTER_WAITED_FOR_OTHER_CODE, poll_for_collection);
}

static void collect_until_marking(void *data) {
    (void)data;
    collect_until(BEFORE_TRACING);
    resume_soon();
}

static void step_outside(foster_thread *thread) {
    foster_thread_outside(thread, collect_until_marking, NULL);
    require_no_collection(thread);
}

static void come_back_during_marking(void) {
    call(step_outside);
    finish_collection();
}

static void waits_after_stepping_outside(void) {
    start_staged(0);
    require_one_wait(FOSTER_WAITED_FOR_OTHER_CODE, come_back_during_marking);
}

static void end_light(foster_thread *thread) {
    foster_thread_request(thread, FOSTER_REQUEST_USER);
    resume_soon();
    foster_thread_end_light(thread);
    require_no_collection(thread);
    REQUIRE(!foster_thread_is_light(thread));
    REQUIRE(foster_thread_safepoint(thread) == FOSTER_REQUEST_USER);
}

static void end_light_during_marking(void) {
    call_light_at(BEFORE_TRACING, end_light);
}

static void waits_at_end_of_light(void) {
    start_staged(0);
    require_one_wait(FOSTER_WAITED_FOR_OTHER_CODE, end_light_during_marking);
}

static void begin_light_and_poll(foster_thread *thread) {
    foster_thread_begin_light(thread);
    poll_until_marking(thread);
}

static void code_may_become_light(void) {
    start_staged(0);
    call(begin_light_and_poll);
    finish_collection();
}

/* ---- The calls that make light code wait ---- */

static void inhibit(foster_thread *thread) {
    foster_thread_inhibit(thread);
    require_no_collection(thread);
    foster_thread_uninhibit(thread);
}

static void hold(foster_thread *thread) {
    foster_thread_hold_others(thread);
    require_no_collection(thread);
    foster_thread_release_others(thread);
}

static void link_weakly(foster_thread *thread) {
    void **link = (void **)foster_allocate_pointer_free(thread, sizeof *link);
    REQUIRE(link != NULL && foster_weak_link(thread, link, *root_of(thread)));
}

static void link_as_phantom(foster_thread *thread) {
    static void *link;
    REQUIRE(foster_phantom_link(thread, &link, *root_of(thread)));
}

static void add_finalizer(foster_thread *thread) {
    REQUIRE(foster_finalizer_add(thread, *root_of(thread), NULL));
}

static tiny_code *chosen_call;

static void make_chosen_call(foster_thread *thread) {
    char *list = make_list(thread, 0, 100);
    resume_soon();
    chosen_call(thread);
    require_no_collection(thread);
    REQUIRE(foster_thread_is_light(thread));
    overwrite_freed_pairs(thread);
    REQUIRE(is_list(list, 0, 100));
}

static void calls_that_use_bdwgc_wait(void) {
    tiny_code *const calls[] = {inhibit, hold, link_weakly, link_as_phantom, add_finalizer};
    start_staged(0);
    call(work);
    for (size_t i = 0; i < COUNT(calls); i++) {
        chosen_call = calls[i];
        call_light_at(BEFORE_TRACING, make_chosen_call);
    }
}

static void collect_again(foster_thread *thread) {
    const uint32_t ended = foster_collections_ended(0, 0);
    resume_soon();
    collect(thread);
    REQUIRE(foster_collections_ended(0, 0) == ended + 2);
}

static void collect_wants_a_new_collection(void) {
    start_staged(0);
    for (stage where = BEFORE_SNAPSHOT; where <= WHILE_CLEARING; where++) {
        call_light_at(where, collect_again);
    }
}

/* ---- GC-inhibit and holds ---- */

static void allocate_under_inhibit(foster_thread *thread) {
    foster_thread_inhibit(thread);
    const uint32_t ended = foster_collections_ended(0, 0);
    for (size_t bytes = 0; bytes < 40 * MIB; bytes += KIB) {
        REQUIRE(foster_allocate_pointer_free(thread, KIB) != NULL);
    }
    REQUIRE(foster_collections_ended(0, 0) == ended && !foster_barrier_is_on(&barrier));
    foster_thread_uninhibit(thread);
    REQUIRE(foster_collections_ended(0, 0) > ended);
}

static void inhibit_puts_collection_off(void) {
    start_staged(0);
    call_light(allocate_under_inhibit);
}

static atomic_int turns;

static void take_turns(foster_thread *thread) {
    while (!finished) {
        turns++;
        poll_once(thread);
    }
}

static void keep_taking_turns(void) {
    call_light(take_turns);
}

static void watch_turns(foster_thread *thread) {
    resume_soon();
    foster_thread_hold_others(thread);
    const int before = turns;
    make_list(thread, 0, 10000);
    nap(10);
    REQUIRE(turns == before);
    foster_thread_release_others(thread);
}

static void hold_stops_light_code(void) {
    team other;
    start_staged(0);
    start(&other, 1, keep_taking_turns);
    await_count(&turns, 1);
    call_light_at(BEFORE_TRACING, watch_turns);
    finish(&other);
}

/* ---- Threads that come and go ---- */

static foster_status create_after_collection(foster_thread *thread) {
    require_no_collection(thread);
    return FOSTER_OK;
}

static void work_lightly(void) {
    call_light(work);
}

static void adoption_waits(void) {
    start_staged(0);
    while_creating = create_after_collection;
    collect_until(BEFORE_TRACING);
    resume_soon();
    on_threads(2, work_lightly);
    finish_collection();
}

/* The list that the thread's root kept is then held only by a pair that bdwgc will not scan. */
static void bequeath_root(foster_thread *thread) {
    global_root = cons(thread, 0, untag(*root_of(thread))->rest);
    store(&untag(*root_of(thread))->rest, NULL);
}

static void make_root(foster_thread *thread) {
    *root_of(thread) = make_list(thread, 0, 100);
}

static void exit_during_marking(void) {
    call(make_root);
    collect_until(BEFORE_TRACING);
    call_light(bequeath_root);
    resume_soon();
}

static void check_bequest(foster_thread *thread) {
    overwrite_freed_pairs(thread);
    REQUIRE(is_list(global_root, 0, 100));
}

static void exit_keeps_log(void) {
    start_staged(0);
    on_threads(1, exit_during_marking);
    REQUIRE(!is_suspended());
    finish_collection();
    REQUIRE(statistics().live_threads == 1);
    call(check_bequest);
}

int main(void) {
    claim_alone_and_shared("light code allocates, stores, polls, charges and locks at every stage",
                           light_code_runs);
    claim_alone_and_shared("one light call runs on through a whole collection",
                           one_call_spans_a_collection);
    claim("so does code that has become light since its entry", code_may_become_light);
    claim_alone_and_shared("other code waits for the collection as it enters", waits_on_entry);
    claim_alone_and_shared("it waits at a safepoint", waits_at_safepoint);
    claim_alone_and_shared("it waits as it comes back from outside", waits_after_stepping_outside);
    claim_alone_and_shared("light code waits as it stops being light", waits_at_end_of_light);
    claim_alone_and_shared("it waits to inhibit, hold, link or add a finalizer, and stays light",
                           calls_that_use_bdwgc_wait);
    claim_alone_and_shared("a request to collect is not met by a collection that has begun",
                           collect_wants_a_new_collection);
    claim_alone_and_shared("no collection begins while light code binds GC-inhibit",
                           inhibit_puts_collection_off);
    claim_alone_and_shared("a hold stops light code too", hold_stops_light_code);
    claim_alone_and_shared("a new thread is adopted after the collection", adoption_waits);
    claim_alone_and_shared("what a thread has logged is kept though it exits during marking",
                           exit_keeps_log);
    return tap_done();
}

/* Several threads move pointers about while one collection follows another. Each thread's choices
 * come from a fixed seed. */
/* link: libfoster-threads.o */
#include "tests/threads/stages.h"

enum { MOVERS = 3, LISTS = 500, SLOTS = 2 * LISTS, LENGTH = 4, COLLECTIONS = 40 };

/* Each slot is empty or has a box: a pair whose rest is one of the lists. */
static char *_Atomic *slots(void) {
    return (char *_Atomic *)(void *)global_root;
}

static void fill_slots(foster_thread *thread) {
    global_root = (char *)make_vector(thread, SLOTS);
    for (uintptr_t i = 0; i < LISTS; i++) {
        slots()[i] = cons(thread, i, make_list(thread, i, LENGTH));
    }
}

static void check_slots(foster_thread *thread) {
    bool seen[LISTS] = {false};
    size_t count = 0;
    collect_and_reuse(thread);
    for (size_t i = 0; i < SLOTS; i++) {
        if (slots()[i] != NULL) {
            const pair *box = untag(slots()[i]);
            REQUIRE(box->number < LISTS && !seen[box->number]);
            REQUIRE(is_list(box->rest, box->number, LENGTH));
            seen[box->number] = true;
            count++;
        }
    }
    REQUIRE(count == LISTS);
}

static _Thread_local uint32_t random_state;

static size_t random_below(size_t bound) {
    random_state = random_state * 1664525 + 1013904223;
    return (random_state >> 8) % bound;
}

static char *take_any_box(void) {
    char *box = NULL;
    while (box == NULL) {
        box = atomic_exchange(&slots()[random_below(SLOTS)], NULL);
    }
    log_old(box);
    return box;
}

static void put_anywhere(char *box) {
    for (char *empty = NULL;
         !atomic_compare_exchange_strong(&slots()[random_below(SLOTS)], &empty, box);) {
        empty = NULL;
    }
}

static atomic_int moves_during_marking;

/* At each safepoint every list is in a slot, where verify can find it. */
static void move_a_list(foster_thread *thread) {
    char *fresh = cons(thread, 0, NULL);
    REQUIRE(fresh != NULL);
    pair *old = untag(take_any_box());
    REQUIRE(is_list(old->rest, old->number, LENGTH));
    *untag(fresh) = *old;
    store(&old->rest, NULL);
    put_anywhere(fresh);
    if (foster_barrier_is_on(&barrier)) {
        atomic_fetch_add_explicit(&moves_during_marking, 1, memory_order_relaxed);
    }
}

static void move_lists_and_work(foster_thread *thread) {
    for (int i = 0; i < 20; i++) {
        move_a_list(thread);
        poll_once(thread);
    }
    work(thread);
    if (random_below(200) == 0) {
        foster_thread_end_light(thread);
        REQUIRE(!foster_barrier_is_on(&barrier));
        move_a_list(thread);
        foster_thread_begin_light(thread);
    }
}

static atomic_int movers_started;
static int attached_movers;

/* The naps keep the thread from allocating so fast that it would wait for every collection. */
static void keep_moving(void) {
    const int number = ++movers_started;
    random_state = (uint32_t)number;
    REQUIRE(number > attached_movers || foster_thread_attach() == FOSTER_OK);
    while (!finished) {
        call_light(move_lists_and_work);
        if (random_below(20) == 0) {
            nap(1);
        }
    }
}

/* Lets the movers run, even where they share a processor with the collector. */
static void linger(stage here) {
    if (here == BEFORE_TRACING) {
        nap(1);
    }
}

static void move_until(bool (*is_enough)(void), foster_verify_mode verify) {
    team movers;
    start_staged(0);
    REQUIRE(foster_threads_set_verify(verify) == FOSTER_OK);
    call(fill_slots);
    at_each_stage = linger;
    start(&movers, MOVERS, keep_moving);
    while (!is_enough()) {
        call(collect);
    }
    finish(&movers);
    call(check_slots);
}

static bool has_moved_much(void) {
    return statistics().collections >= COLLECTIONS && moves_during_marking >= 20 * LISTS;
}

static void nothing_is_lost(void) {
    move_until(has_moved_much, FOSTER_VERIFY_OFF);
}

static void verify_agrees(void) {
    move_until(has_moved_much, FOSTER_VERIFY_LOG);
    REQUIRE(statistics().verified_collections > 0 && statistics().bad_roots == 0);
}

static void some_are_attached(void) {
    shares_bdwgc = true;
    attached_movers = MOVERS - 1;
    nothing_is_lost();
}

/* The library's collections have room in between, since each of the host's empties the reserve. */
static void keep_collecting_as_host(void) {
    await_count(&movers_started, 1); /* by when the library is running */
    REQUIRE(foster_thread_attach() == FOSTER_OK);
    for (uint32_t next = 0; !finished; nap(1)) {
        if (foster_collections_ended(0, 0) >= next) {
            GC_gcollect();
            next = foster_collections_ended(0, 0) + 3;
        }
    }
}

static void host_collects_too(void) {
    team host;
    start(&host, 1, keep_collecting_as_host);
    shares_bdwgc = true;
    attached_movers = 1;
    nothing_is_lost();
    join(&host);
}

static bool has_missed_a_barrier(void) {
    return statistics().bad_roots > 0;
}

static void verify_finds_missed_barrier(void) {
    omits_barrier = true;
    capture_log();
    move_until(has_missed_a_barrier, FOSTER_VERIFY_LOG);
    REQUIRE(strstr(log_text, "a missed barrier") != NULL);
}

int main(void) {
    claim_alone_and_shared("threads that move pointers during marking lose nothing",
                           nothing_is_lost);
    claim_alone_and_shared("verify finds no fault in them", verify_agrees);
    claim("they may be attached to bdwgc", some_are_attached);
    claim("the host's own collections may come between the library's", host_collects_too);
    claim_alone_and_shared("without the barrier, verify finds a list that would have been lost",
                           verify_finds_missed_barrier);
    return tap_done();
}

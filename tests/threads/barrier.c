/* The barrier keeps what light code hides from bdwgc, and verify finds a store that lacks it. */
/* link: libfoster-threads.o */
#include "tests/threads/stages.h"

#include "tests/threads/moved-lists.h"

static void start_with_lists(void) {
    start_staged(0);
    call_on_new_thread(make_lists);
}

static void moved_lists_survive(void) {
    start_with_lists();
    for (stage where = BEFORE_SNAPSHOT; where <= WHILE_CLEARING; where++) {
        call_light_at(where, move_lists);
        call(check_lists);
    }
}

static void moved_lists_are_lost(void) {
    omits_barrier = true;
    start_with_lists();
    call_light_at(BEFORE_TRACING, move_lists);
    REQUIRE(count_freed_lists() > LISTS / 2);
}

/* The range leaves out a byte of the first word, and all but a byte of the last. */
static void move_as_a_range(foster_thread *thread) {
    char **fresh = make_vector(thread, LISTS);
    memcpy((void *)fresh, (void *)lists(), LISTS * sizeof *fresh);
    foster_barrier_log_range(&barrier, global_root + 1, (LISTS - 1) * sizeof *fresh);
    memset((void *)lists(), 0, LISTS * sizeof *fresh);
    global_root = (char *)fresh;
}

static void ranges_are_logged(void) {
    start_with_lists();
    call_light_at(BEFORE_TRACING, move_as_a_range);
    call(check_lists);
}

static void log_other_words(foster_thread *thread) {
    const void *const words[] = {NULL, (void *)1, (void *)UINTPTR_MAX, &thread, thread, &barrier};
    REQUIRE(foster_barrier_is_on(&barrier));
    for (size_t i = 0; i < COUNT(words); i++) {
        foster_barrier_log(&barrier, words[i]);
    }
    foster_barrier_log_range(&barrier, NULL, 0);
}

static void other_words_are_ignored(void) {
    start_with_lists();
    call_light_at(BEFORE_TRACING, log_other_words);
    call(check_lists);
}

static void drop_lists(foster_thread *thread) {
    (void)thread;
    for (size_t i = 0; i < LISTS; i++) {
        store(&lists()[i], NULL);
    }
}

static void logs_are_forgotten(void) {
    start_with_lists();
    call_light_at(BEFORE_TRACING, drop_lists);
    REQUIRE(count_freed_lists() == 0);
    call_light_at(BEFORE_TRACING, do_nothing);
    REQUIRE(count_freed_lists() > LISTS / 2);
}

/* ---- Lent objects ---- */

static char **make_lent_vector(foster_thread *thread) {
    char **vector = make_vector(thread, LISTS);
    REQUIRE(foster_barrier_lend(thread, vector));
    return vector;
}

/* Dead ones come before and after it, so that it has to be moved within the library's list. */
static void lend_among_garbage(foster_thread *thread) {
    for (int i = 0; i < 1001; i++) {
        char **vector = make_lent_vector(thread);
        second_root = i == 500 ? (char *)vector : second_root;
    }
}

/* As C would, with no barrier. */
static void swap_with_lent_vector(foster_thread *thread) {
    (void)thread;
    char **lent = (char **)(void *)second_root;
    for (size_t i = 0; i < LISTS; i++) {
        char *const list = lists()[i];
        lists()[i] = lent[i];
        lent[i] = list;
    }
}

static void move_to_new_lent_vector(foster_thread *thread) {
    second_root = (char *)make_lent_vector(thread);
    swap_with_lent_vector(thread);
}

static void new_lent_object_is_scanned(void) {
    start_with_lists();
    call_light_at(BEFORE_TRACING, move_to_new_lent_vector);
    call(swap_with_lent_vector);
    call(check_lists);
}

static char *hidden_lists[LISTS]; /* not a root, since static data is not scanned */

static void hide_lists(foster_thread *thread) {
    (void)thread;
    memcpy((void *)hidden_lists, (void *)lists(), sizeof hidden_lists);
    memset((void *)lists(), 0, sizeof hidden_lists);
}

static void put_lists_in_lent_vector(foster_thread *thread) {
    (void)thread;
    memcpy(second_root, (void *)hidden_lists, sizeof hidden_lists);
}

static void old_lent_object_is_scanned_again(void) {
    start_with_lists();
    call_on_new_thread(lend_among_garbage);
    call(collect);
    call(collect);
    collect_until(BEFORE_TRACING);
    call_light(hide_lists);
    continue_until(AFTER_TRACING);
    call_light(put_lists_in_lent_vector);
    finish_collection();
    call(swap_with_lent_vector);
    call(check_lists);
}

/* ---- Verify ---- */

static void move_lists_under_verify(void) {
    capture_log();
    start_with_lists();
    REQUIRE(foster_threads_set_verify(FOSTER_VERIFY_LOG) == FOSTER_OK);
    call_light_at(BEFORE_TRACING, move_lists);
}

static void verify_finds_missed_barrier(void) {
    omits_barrier = true;
    move_lists_under_verify();
    REQUIRE(statistics().bad_roots > LISTS / 2 && statistics().bad_roots <= LISTS);
    REQUIRE(logged > 0 && strstr(log_text, "verify: a missed barrier: word ") == log_text);
    call(check_lists);
}

static void move_list_to_root(foster_thread *thread) {
    (void)thread;
    second_root = untag(lists()[LISTS / 2])->rest;
    untag(lists()[LISTS / 2])->rest = NULL;
}

static void verify_checks_roots(void) {
    capture_log();
    start_with_lists();
    REQUIRE(foster_threads_set_verify(FOSTER_VERIFY_LOG) == FOSTER_OK);
    call_light_at(BEFORE_TRACING, move_list_to_root);
    REQUIRE(logged > 0 && strstr(log_text, "verify: a missed barrier: a root ") == log_text);
}

static void verify_is_otherwise_silent(void) {
    move_lists_under_verify();
    call(check_lists);
    REQUIRE(statistics().bad_roots == 0 && logged == 0);
}

static uintptr_t dead_addresses[10]; /* complemented, so that they are not roots */

static void make_dead_pairs(foster_thread *thread) {
    for (size_t i = 0; i < COUNT(dead_addresses); i++) {
        dead_addresses[i] = ~(uintptr_t)cons(thread, 0, NULL);
    }
}

/* The array stands for the words that earlier calls have left in a frame's unused slots. */
static void copy_stale_words(foster_thread *thread) {
    volatile uintptr_t stale[COUNT(dead_addresses)];
    for (size_t i = 0; i < COUNT(stale); i++) {
        stale[i] = ~dead_addresses[i];
    }
    second_root = foster_thread_copy_span(thread);
    REQUIRE(second_root != NULL && stale[0] != 0);
}

static void verify_accepts_copied_span(void) {
    start_staged(0);
    call_on_new_thread(make_dead_pairs);
    REQUIRE(foster_threads_set_verify(FOSTER_VERIFY_LOG) == FOSTER_OK);
    call_light_at(BEFORE_TRACING, copy_stale_words);
    REQUIRE(statistics().bad_roots == 0);
}

/* ---- The size of the log ---- */

enum { MORE_THAN_A_LOG = 400000 };

static void overwrite_every_pair(foster_thread *thread) {
    for (size_t i = 0; i < LISTS; i++) {
        for (char *list = lists()[i]; list != NULL; list = untag(list)->rest) {
            store(&untag(list)->rest, untag(list)->rest);
        }
    }
    move_lists(thread);
    resume_soon();
    poll_once(thread);
    REQUIRE(!foster_barrier_is_on(&barrier) && foster_thread_is_light(thread));
}

static void fill_log(void) {
    call_light_at(BEFORE_TRACING, overwrite_every_pair);
}

static void full_log(void) {
    list_length = MORE_THAN_A_LOG / LISTS;
    start_with_lists();
    require_one_wait(FOSTER_WAITED_FOR_STORES, fill_log);
    call_light_at(BEFORE_TRACING, work);
    call(check_lists);
}

static void overwrite_one_word_often(foster_thread *thread) {
    for (int i = 0; i < MORE_THAN_A_LOG; i++) {
        store(&lists()[0], lists()[0]);
        poll_once(thread);
    }
}

static void repeats_do_not_fill_log(void) {
    start_with_lists();
    call_light_at(BEFORE_TRACING, overwrite_one_word_often);
    REQUIRE(own_waits() == 0);
}

/* ---- An overflow of bdwgc's mark stack ---- */

enum { CHAIN_LENGTH = 100000 };

static atomic_int requests_for_roots;

static void count_requests(stage here) {
    requests_for_roots += here == BEFORE_TRACING;
}

/* bdwgc leaves a pair on its stack for each link of this chain that it follows. */
static void make_deep_chain(foster_thread *thread) {
    for (int i = 0; i < CHAIN_LENGTH; i++) {
        char **link = make_vector(thread, 3);
        link[0] = cons(thread, 0, NULL);
        link[1] = second_root;
        link[2] = cons(thread, 0, NULL);
        second_root = (char *)link;
    }
}

static void check_deep_chain(foster_thread *thread) {
    (void)thread;
    int length = 0;
    for (char **link = (char **)(void *)second_root; link != NULL; length++) {
        REQUIRE(is_list(link[0], 0, 1) && is_list(link[2], 0, 1));
        link = (char **)(void *)link[1];
    }
    REQUIRE(length == CHAIN_LENGTH);
}

static void mark_stack_overflows(void) {
    start_with_lists();
    call_on_new_thread(make_deep_chain);
    at_each_stage = count_requests;
    root_pushes = 0;
    call_light_at(BEFORE_TRACING, move_lists);
    REQUIRE(requests_for_roots > 1 && root_pushes == 1);
    call(check_lists);
    call(check_deep_chain);
}

int main(void) {
    claim_alone_and_shared("lists that are moved at any stage of a collection survive it",
                           moved_lists_survive);
    claim_alone_and_shared("without the barrier they are lost", moved_lists_are_lost);
    claim("a range logs each word that it overlaps", ranges_are_logged);
    claim("a word that points to no object is ignored", other_words_are_ignored);
    claim("a logged object is kept by that collection only", logs_are_forgotten);
    claim_alone_and_shared("verify reports a missed barrier, and saves the object",
                           verify_finds_missed_barrier);
    claim("it reports nothing when the barrier is used", verify_is_otherwise_silent);
    claim("nor for the stale words in a span that is copied during marking",
          verify_accepts_copied_span);
    claim_alone_and_shared("a thread whose log is full waits at its next poll, and loses nothing",
                           full_log);
    claim("overwriting the same pointer again and again does not fill the log",
          repeats_do_not_fill_log);
    claim_alone_and_shared(
        "an overflow of bdwgc's mark stack loses nothing, and takes no second snapshot",
        mark_stack_overflows);
    claim("verify finds a pointer that was moved to a root", verify_checks_roots);
    claim_alone_and_shared("what C moves to a new lent object survives",
                           new_lent_object_is_scanned);
    claim("and so does what it moves to one that has been scanned",
          old_lent_object_is_scanned_again);
    return tap_done();
}

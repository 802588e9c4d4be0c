/* The barrier loses nothing when there is no memory for its log, or for tracing that log. The
 * linker routes the library's calls of calloc and realloc through this file. */
/* posix: fork, with which it tries each failure */
/* link: libfoster-threads.o -Wl,--wrap=calloc,--wrap=realloc */
#include "tests/threads/stages.h"

#include "tests/threads/failing.h"
#include "tests/threads/moved-lists.h"

WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *block, size_t size), (block, size))

static void move_lists_and_poll(foster_thread *thread) {
    countdown = failing_position;
    move_lists(thread);
    resume_soon();
    poll_once(thread);
}

static void move_lists_as_a_call_fails(void) {
    start_staged(0);
    call_on_new_thread(make_lists);
    call_light_at(BEFORE_TRACING, move_lists_and_poll);
    countdown = 0;
    call(check_lists);
}

static void each_call_fails(void) {
    REQUIRE(fail_each_in_turn(move_lists_as_a_call_fails) > 2);
}

/* The first list is left in the thread's root alone, and its entry is the one that the log loses.
 */
static void move_to_root(foster_thread *thread) {
    countdown = 1;
    *root_of(thread) = lists()[0];
    store(&lists()[0], NULL);
    REQUIRE(failed_call != NULL);
    resume_soon();
    poll_once(thread);
    REQUIRE(!foster_barrier_is_on(&barrier));
    store(&lists()[0], *root_of(thread));
    *root_of(thread) = NULL;
}

static void lose_an_entry(void) {
    call_light_at(BEFORE_TRACING, move_to_root);
}

static void roots_are_marked_again(void) {
    start_staged(0);
    call_on_new_thread(make_lists);
    require_one_wait(FOSTER_WAITED_FOR_STORES, lose_an_entry);
    call(check_lists);
}

int main(void) {
    claim_alone_and_shared("moved lists survive whichever allocation fails", each_call_fails);
    claim_alone_and_shared("a thread that cannot log waits, and keeps what it moved to a root",
                           roots_are_marked_again);
    return tap_done();
}

/* Holds a collection just after its snapshot, when bdwgc has marked next to nothing. So a test can
 * do its work "during marking" with no race, and any pointer that the work hides is really lost. */
#ifndef TESTS_API_HELD_MARKING_H
#define TESTS_API_HELD_MARKING_H

#include "tests/api/check.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <gc/gc_mark.h>

#include <stdatomic.h>

/* A thread that waits for the held collection cannot release it, so a hold ends by itself after
 * this many naps. */
enum { LONGEST_HOLD = 20000 };

typedef enum { MARKING_FREE, MARKING_TO_BE_HELD, MARKING_HELD } marking_state;

static _Atomic marking_state marking;
static GC_push_other_roots_proc push_fosters_roots;
static foster_fn collect_garbage;
static pthread_t collecting_thread;

/* Unless it is NULL, hold_marking calls this, with no collection between it and the held one. */
static foster_fn before_held_collection;

/* The collecting thread calls this at the point where it may be held. */
static void hold_if_asked(void) {
    marking_state expected = MARKING_TO_BE_HELD;
    if (atomic_compare_exchange_strong(&marking, &expected, MARKING_HELD)) {
        for (int naps = 0; marking == MARKING_HELD && naps < LONGEST_HOLD; naps++) {
            nap();
        }
        marking = MARKING_FREE;
    }
}

static void GC_CALLBACK push_roots_and_hold(void) {
    push_fosters_roots();
    hold_if_asked();
}

/* Starts Foster, and runs `tests` on a new thread. The first thread would not do: in a program that
 * links bdwgc it is registered, and so is suspended during marking. */
static inline void run_with_held_marking(void *(*tests)(void *)) {
    MUST(foster_init(NULL));
    MUST(foster_threads_set_stress(0)); /* under stress, an allocation waits for a collection */
    push_fosters_roots = GC_get_push_other_roots();
    GC_set_push_other_roots(push_roots_and_hold);
    collect_garbage = function_of("(import (foster gc)) collect-garbage", "void(void)");
    on_new_thread(tests, NULL);
}

static void *collect_and_be_held(void *unused) {
    collect_garbage(); /* adopts the thread, and ends any collection that was under way */
    if (before_held_collection != NULL) {
        before_held_collection();
    }
    marking = MARKING_TO_BE_HELD;
    collect_garbage();
    return unused;
}

static inline void hold_marking(void) {
    collecting_thread = start_thread(collect_and_be_held, NULL);
    while (marking != MARKING_HELD) {
        nap();
    }
}

/* Lets the collection end, and waits for that. False if the hold had already ended by itself. */
static inline bool release_marking(void) {
    const bool was_held = atomic_exchange(&marking, MARKING_FREE) == MARKING_HELD;
    pthread_join(collecting_thread, NULL);
    return was_held;
}

/* Loads a file of tests/api/fixtures. */
static inline void load_fixture(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/api/fixtures/%s", getenv("FOSTER_SOURCE"), name);
    MUST(foster_load(FOSTER_GLOBAL, path, NULL));
}

#endif

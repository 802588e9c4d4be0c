/* Suspends a collection at a chosen stage, from bdwgc's hooks, so that a test can act at just that
 * point. Include it first.
 *
 * The library shares bdwgc with any other module that links it. So a test that includes this file
 * links the library statically, and is then free to choose. */
#ifndef TESTS_THREADS_STAGES_H
#define TESTS_THREADS_STAGES_H

#include "tests/threads/light.h"

#include "threads/os/bdwgc.h"

typedef enum {
    NO_STAGE,
    BEFORE_SNAPSHOT, /* bdwgc's lock is taken, but no thread has been stopped */
    BEFORE_TRACING,  /* the roots are marked, but no object has been scanned */
    AFTER_TRACING,   /* bdwgc has marked all that it will, but the barrier's logs are unread */
    WHILE_CLEARING   /* the marks are complete, but dead weak links are not yet cleared */
} stage;

enum { INDEFINITELY = -1 };

static _Atomic stage wanted_stage, suspended_stage;
static atomic_int naps_left; /* until the suspended collection resumes by itself */

/* Optional: the collecting thread calls it at each stage of every collection. */
static void (*_Atomic at_each_stage)(stage);

/* ---- The collecting thread's side ---- */

static inline void pass_stage(stage here) {
    void (*const observe)(stage) = at_each_stage;
    if (observe != NULL) {
        observe(here);
    }
    if (wanted_stage != here) {
        return;
    }
    suspended_stage = here;
    for (int left = naps_left; left != 0 && wanted_stage == here; left = naps_left) {
        nap(1);
        if (left != INDEFINITELY) {
            atomic_compare_exchange_strong(&naps_left, &left, left - 1);
        }
    }
    atomic_compare_exchange_strong(&wanted_stage, &here, NO_STAGE);
    suspended_stage = NO_STAGE;
}

static GC_push_other_roots_proc librarys_push;
static GC_on_collection_event_proc librarys_event;

static inline void GC_CALLBACK push_and_pass(void) {
    librarys_push();
    pass_stage(BEFORE_TRACING);
}

static inline void GC_CALLBACK note_event_and_pass(GC_EventType event) {
    librarys_event(event);
    if (event == GC_EVENT_START) {
        pass_stage(BEFORE_SNAPSHOT);
    } else if (event == GC_EVENT_MARK_END) {
        pass_stage(AFTER_TRACING);
    } else if (event == GC_EVENT_RECLAIM_START) {
        pass_stage(WHILE_CLEARING);
    }
}

/* bdwgc is disabled between collections exactly when the library does not share it. */
static inline void start_staged(size_t max_heap_size) {
    start_light(max_heap_size);
    REQUIRE(shares_bdwgc == !GC_is_disabled());
    librarys_push = GC_get_push_other_roots();
    librarys_event = GC_get_on_collection_event();
    GC_set_push_other_roots(push_and_pass);
    GC_set_on_collection_event(note_event_and_pass);
}

/* ---- The test's side. The caller is outside, unless a function says otherwise. ---- */

static inline void ask_for_collection(void) {
    call(collect);
}

/* The thread that causes each suspended collection, and what it runs. */
static team requester;
static void (*requesters_routine)(void) = ask_for_collection;

/* For a caller in any state. */
static inline bool is_suspended(void) {
    return suspended_stage != NO_STAGE;
}

static inline void suspend_next_collection(stage where) {
    naps_left = INDEFINITELY;
    wanted_stage = where;
}

static inline void await_suspension(void) {
    while (!is_suspended()) {
        nap(1);
    }
}

/* Starts a collection, and returns once it is suspended. */
static inline void collect_until(stage where) {
    suspend_next_collection(where);
    start(&requester, 1, requesters_routine);
    await_suspension();
}

/* For a caller in any state. */
static inline void resume_collection(void) {
    naps_left = 0;
}

/* Lets the suspended collection go on to a later stage. */
static inline void continue_until(stage where) {
    wanted_stage = where;
    while (suspended_stage != where) {
        nap(1);
    }
}

static inline void finish_collection(void) {
    resume_collection();
    join(&requester);
}

static inline uint64_t own_waits(void) {
    uint64_t sum = 0;
    for (int cause = 0; cause <= FOSTER_WAITED_FOR_OTHER_CODE; cause++) {
        sum += foster_thread_waits((foster_wait_cause)cause);
    }
    return sum;
}

/* Runs light code at that stage of a new collection. Code that waits for the collection hangs,
 * unless it has called resume_soon. */
static inline void call_light_at(stage where, tiny_code *code) {
    collect_until(where);
    call_light(code);
    finish_collection();
}

/* ---- Waits ---- */

static int resumption_delay = 5; /* in milliseconds */

/* A caller in any state calls this just before a step that should wait for the collection. If the
 * collection is still suspended after that step, the step did not wait. */
static inline void resume_soon(void) {
    naps_left = resumption_delay;
}

static inline uint64_t total_waits(foster_wait_cause cause) {
    const foster_threads_statistics now = statistics();
    const uint64_t by_cause[] = {[FOSTER_WAITED_FOR_MEMORY] = now.waits_for_memory,
                                 [FOSTER_WAITED_FOR_LARGE_OBJECT] = now.waits_for_large_object,
                                 [FOSTER_WAITED_FOR_STORES] = now.waits_for_stores,
                                 [FOSTER_WAITED_FOR_WEAK_READ] = now.waits_for_weak_read,
                                 [FOSTER_WAITED_FOR_OTHER_CODE] = now.waits_for_other_code};
    return by_cause[cause];
}

/* Requires that `attempt`, which runs a whole collection and uses resume_soon, counts one wait for
 * that cause and none for another. On a busy machine the collection may end before the caller comes
 * to wait, so the attempt is repeated with longer and longer delays. */
static inline void require_one_wait(foster_wait_cause cause, void (*attempt)(void)) {
    const uint64_t own = foster_thread_waits(cause);
    const uint64_t own_in_all = own_waits();
    const uint64_t total = total_waits(cause);
    for (attempt(); own_waits() == own_in_all; attempt()) {
        resumption_delay *= 2;
    }
    REQUIRE(foster_thread_waits(cause) == own + 1 && own_waits() == own_in_all + 1);
    REQUIRE(total_waits(cause) == total + 1);
}

#endif

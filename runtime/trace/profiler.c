/* Starts and stops the profiler's clock: a thread that ticks for as long as its call tree is the
 * running world's. */
#include "runtime/trace/profiler.h"

#include "runtime/trace/profile.h"

#define SECOND INT64_C(1000000000)

enum { CLOCK_STACK_SIZE = 256 * 1024 };

static _Atomic uint32_t stops;

/* The time between ticks of the profile with that serial, in nanoseconds; 0 once it has ended. */
static int64_t period_of(uintptr_t serial) {
    const world *home = running_world;
    const call_tree *tree = home != NULL ? running_tree(home) : NULL;
    return tree != NULL && tree->serial == serial ? SECOND / tree->rate : 0;
}

/* Sleeps until a period after `latest`, and returns that period; or 0 if the profile has ended. */
static int64_t await_tick(foster_thread *thread, uintptr_t serial, int64_t latest) {
    foster_thread_enter(thread, __builtin_frame_address(0));
    foster_thread_safepoint(thread); /* clears any request, which would end the wait */
    const uint32_t seen = stops;
    const int64_t period = period_of(serial);
    if (period != 0) {
        foster_thread_wait(thread, &stops, seen, latest + period);
    }
    const int64_t still = period_of(serial);
    foster_thread_leave(thread);
    return still;
}

/* The body of the clock's thread. On a busy machine it wakes late, and then one sample stands for
 * several ticks. */
static void keep_ticking(void *serial) {
    foster_thread *thread = NULL;
    if (foster_thread_adopt(&thread) != FOSTER_OK) {
        return;
    }
    int64_t latest = foster_clock();
    for (int64_t period; (period = await_tick(thread, (uintptr_t)serial, latest)) != 0;) {
        const int64_t ticks = (foster_clock() - latest) / period;
        if (ticks > 0) {
            foster_threads_tick((uint32_t)ticks, REQUEST_SAMPLE);
            latest += ticks * period;
        }
    }
}

/* Charges each held thread's outstanding ticks, or drops them if there is no tree. */
static void settle_ticks(context *cx, call_tree *tree) {
    for (const foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        const vm_thread *other = each->object;
        charge_ticks(cx, other, innermost_entry(other), tree);
    }
}

/* Installs `tree` if no profiler is running; or, given NULL, removes the running tree. Returns the
 * tree that was running before, or NULL. */
static call_tree *exchange_tree(context *cx, call_tree *tree) {
    foster_thread_hold_others(cx->thread);
    call_tree *before = running_tree(cx->world);
    if ((before == NULL) != (tree == NULL)) {
        settle_ticks(cx, before);
        root_set(cx, ROOT_PROFILE, tree != NULL ? (value)tree : FALSE_VALUE);
    }
    foster_thread_release_others(cx->thread);
    return before;
}

bool start_profiler(context *cx, unsigned rate) {
    static _Atomic uintptr_t latest_serial;
    call_tree *tree = allocate(cx, sizeof *tree);
    if (tree == NULL) {
        return false;
    }
    tree->rate = rate;
    tree->serial = ++latest_serial;
    if (exchange_tree(cx, tree) != NULL) {
        fail(cx, ERROR_GENERAL, NIL, "the profiler is running already");
        return false;
    }
    if (foster_thread_spawn("foster-profiler", CLOCK_STACK_SIZE, keep_ticking,
                            (void *)tree->serial) != FOSTER_OK) {
        exchange_tree(cx, NULL);
        fail(cx, ERROR_LIMIT, NIL, "cannot profile: the clock's thread did not start");
        return false;
    }
    return true;
}

value stop_profiler(context *cx) {
    const call_tree *tree = exchange_tree(cx, NULL);
    if (tree == NULL) {
        return fail(cx, ERROR_GENERAL, NIL, "the profiler is not running");
    }
    stops++;
    foster_wake_all(&stops);
    return profile_of(cx, tree);
}

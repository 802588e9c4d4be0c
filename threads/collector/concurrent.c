/* Marks beside running threads, by the snapshot-at-the-beginning method.
 *
 * bdwgc believes that the world is stopped, but it does not know the managed threads, and it never
 * moves an object. So they can run, as long as everything that was reachable at the snapshot gets
 * marked (heap/barrier.h), and everything that they allocate is marked already (heap/reserve.h). */
#include "threads/collector/concurrent.h"

#include "threads/base/clock.h"
#include "threads/bdwgc/gate.h"
#include "threads/bdwgc/sharing.h"
#include "threads/check/gc-stress.h"
#include "threads/check/gc-verify.h"
#include "threads/check/missed-barrier.h"
#include "threads/collector/roots.h"
#include "threads/heap/barrier.h"
#include "threads/heap/batches.h"
#include "threads/heap/lent.h"
#include "threads/heap/pause.h"
#include "threads/heap/reserve.h"

enum {
    /* Weak reads can go on adding to the logs, so the passes over them are limited. */
    MOST_LOG_PASSES = 8,
    /* Under stress and verify, light code gets this long to hide a pointer before marking starts.
     */
    HEAD_START = 100 * MICROSECOND
};

enum { EARLY_TRACER_CAPACITY = 1 << 20 };

static bool has_snapshot;
static marker early_tracer; /* see concurrent_trace_before_restart */

/* It does nothing if the threads are already stopped for the snapshot. */
static void stop_for_snapshot(void) {
    pause_begin(REQUEST_PAUSE | FOSTER_REQUEST_ONLY_LIGHT);
}

/* bdwgc walks all its blocks before it asks for roots, which takes milliseconds in a large heap. So
 * the threads are best stopped afterwards. But a managed thread that is also registered could then
 * be suspended by bdwgc, and would never reach a safepoint. */
void concurrent_prepare(void) {
    reserve_mark();
    if (!sharing_is_ruled_out()) {
        marker_preallocate(&early_tracer, EARLY_TRACER_CAPACITY);
        stop_for_snapshot();
    }
}

/* If its mark stack overflows, bdwgc asks for the roots again. It keeps its marks, and scans each
 * marked object anew, so the first push is enough. */
void concurrent_take_snapshot(void) {
    if (has_snapshot) {
        return;
    }
    has_snapshot = true;
    stop_for_snapshot();
    batches_drop_all();
    lent_begin_collection();
    roots_push(false);
    reserve_switch_to_marked();
    barrier_begin_marking();
    pause_end(REQUEST_PAUSE);
    gate_wake_waiters();
    reserve_mark_leftovers();
    if (stress_is_on() && verify_is_on()) {
        sleep_until(sys_clock() + HEAD_START);
    }
}

static void trace_logs(marker *tracer) {
    for (unsigned pass = 0; pass < MOST_LOG_PASSES && barrier_trace_logs(tracer); pass++) {
    }
}

/* The host's registered threads have no barrier. If light code has hidden one of their objects from
 * bdwgc, it must be traced before they can change it. */
void concurrent_trace_before_restart(void) {
    if (early_tracer.is_fixed) {
        trace_logs(&early_tracer);
    }
}

static void mark_root(const void *word, void *tracer) {
    marker_add(tracer, word);
}

/* Completes the marks when the logs cannot be trusted. */
static void mark_without_logs(marker *tracer) {
    roots_visit(true, mark_root, tracer);
    marker_rescan(tracer);
}

/* Spans are left out, since their unused slots may point to objects that are long dead. */
static void verify_marks(marker *tracer) {
    barrier_check check = {.tracer = tracer};
    barrier_check_heap(&check);
    roots_visit(false, barrier_check_root, &check);
    verify_report(check.missed);
}

void concurrent_finish_marking(void) {
    marker tracer = {0};
    trace_logs(&tracer);
    lent_sort_out();
    pause_begin(REQUEST_PAUSE);
    barrier_trace_logs(&tracer);
    lent_rescan(&tracer);
    if (!barrier_begin_clearing()) {
        mark_without_logs(&tracer);
    }
    if (verify_is_on()) {
        verify_marks(&tracer);
    }
    pause_end(REQUEST_PAUSE);
    marker_free(&tracer);
}

void concurrent_end(void) {
    if (barrier_is_marking()) { /* abandoned: no thread may be logging when the logs are freed */
        pause_begin(REQUEST_PAUSE);
        barrier_begin_clearing();
    }
    barrier_end();
    marker_free(&early_tracer);
    early_tracer = (marker){0};
    has_snapshot = false;
}

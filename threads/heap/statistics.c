/* Counts collections, pauses, threads, and what stress and verify have seen. */
#include "threads/heap/statistics.h"

#include "common/sized-struct.h"
#include "threads/base/library.h"
#include "threads/base/status.h"
#include "threads/base/wait-counts.h"
#include "threads/heap/limit.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/span.h"

static foster_threads_statistics totals; /* guarded by bdwgc's lock */
static atomic_size_t adoptions, live_threads;
static _Atomic uint64_t unique_traces, repeated_traces;

static void add_time(uint64_t *total, uint64_t *most, int64_t time) {
    *total += (uint64_t)time;
    if ((uint64_t)time > *most) {
        *most = (uint64_t)time;
    }
}

void statistics_count_collection(void) {
    totals.collections++;
}

void statistics_count_pause(int64_t time_to_safepoint, int64_t pause) {
    add_time(&totals.time_to_safepoint_total, &totals.time_to_safepoint_max, time_to_safepoint);
    add_time(&totals.pause_total, &totals.pause_max, pause);
}

void statistics_count_adoption(void) {
    atomic_fetch_add(&adoptions, 1);
    atomic_fetch_add(&live_threads, 1);
}

void statistics_count_exit(void) {
    atomic_fetch_sub(&live_threads, 1);
}

void statistics_after_fork(void) {
    atomic_store(&live_threads, this_record != NULL && this_record->is_adopted);
}

void statistics_count_trace(bool unique) {
    atomic_fetch_add_explicit(unique ? &unique_traces : &repeated_traces, 1, memory_order_relaxed);
}

void statistics_count_verification(void) {
    totals.verified_collections++;
}

void statistics_count_bad_roots(size_t count) {
    totals.bad_roots += count;
}

foster_threads_statistics statistics_read(void) {
    struct GC_prof_stats_s heap;
    GC_get_prof_stats_unsafe(&heap, sizeof heap);
    foster_threads_statistics now = totals;
    now.size = sizeof now;
    now.heap_size = heap.heapsize_full - heap.unmapped_bytes;
    now.heap_in_use = heap.heapsize_full - heap.free_bytes_full;
    now.max_heap_size = heap_limit();
    now.bytes_allocated = (uint64_t)heap.allocd_bytes_before_gc + heap.bytes_allocd_since_gc;
    now.live_threads = atomic_load(&live_threads);
    now.adoptions = atomic_load(&adoptions);
    now.unique_traces = atomic_load(&unique_traces);
    now.repeated_traces = atomic_load(&repeated_traces);
    now.waits_for_memory = wait_counts_total(FOSTER_WAITED_FOR_MEMORY);
    now.waits_for_large_object = wait_counts_total(FOSTER_WAITED_FOR_LARGE_OBJECT);
    now.waits_for_stores = wait_counts_total(FOSTER_WAITED_FOR_STORES);
    now.waits_for_weak_read = wait_counts_total(FOSTER_WAITED_FOR_WEAK_READ);
    now.waits_for_other_code = wait_counts_total(FOSTER_WAITED_FOR_OTHER_CODE);
    return now;
}

static void *GC_CALLBACK read_locked(void *out) {
    foster_threads_statistics now = statistics_read();
    sized_copy(out, &now);
    return NULL;
}

static void read_outside(void *out) {
    GC_call_with_alloc_lock(read_locked, out);
}

foster_status foster_threads_get_statistics(foster_threads_statistics *out) {
    if (out == NULL || !sized_has_size(out)) {
        return refuse_with(FOSTER_INVALID_ARGUMENT,
                           "foster_threads_get_statistics needs a struct with its size set");
    }
    foster_status status = library_check();
    if (status == FOSTER_OK) {
        span_outside_if_managed(read_outside, out);
    }
    return status;
}

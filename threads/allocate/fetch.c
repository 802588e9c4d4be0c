/* Chooses where memory comes from, the reserve or bdwgc, and asks for a collection when one is due
 * or there is no room. Callees come before their callers, so start at the end. */
#include "threads/allocate/fetch.h"

#include "threads/allocate/admit.h"
#include "threads/allocate/attempt.h"
#include "threads/base/library.h"
#include "threads/base/wait-counts.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/gate.h"
#include "threads/check/gc-verify.h"
#include "threads/collector/request.h"
#include "threads/collector/restock.h"
#include "threads/collector/trim.h"
#include "threads/heap/batches.h"
#include "threads/heap/limit.h"
#include "threads/heap/reserve.h"
#include "threads/heap/shares.h"
#include "threads/heap/usage.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/span.h"

enum { BYTES_BETWEEN_CUES = 64 << 10, MOST_BATCHES_AHEAD = 64 };

/* ---- Outside ---- */

static bool had_room_after_collection(size_t cost) {
    heap_usage usage = heap_measure();
    usage.in_use = heap_in_use_after_collection() + heap_charged();
    return limit_has_room(usage, cost);
}

static void count_wait(const fetch_request *request) {
    wait_counts_add(request->is_large ? FOSTER_WAITED_FOR_LARGE_OBJECT : FOSTER_WAITED_FOR_MEMORY);
}

/* Runs within an access to bdwgc. */
static void fetch_and_restock(void *data) {
    const fetch_request *request = data;
    attempt_fetch(data);
    if (!request->is_large && request->granted) {
        restock_in_passing(request->which);
    }
}

/* The attempt that usually succeeds, and never waits for a collection. False if the gate is
 * closed. */
static bool fetch_through_gate(fetch_request *request) {
    if (!gate_enter()) {
        return false;
    }
    request->paced = this_record->inhibits > 0 || request->placeholder != NULL;
    access_run(this_record, fetch_and_restock, request);
    request->ran_ahead = request->found_due && !request->deferred && collector_start_if_due();
    gate_leave();
    request->paced = true;
    return true;
}

/* Other threads may take all that a collection frees before this one is served. That does not prove
 * the heap full, so the thread tries again as long as its request would have fitted. */
static void collect_for_room(fetch_request *request) {
    collection_reason reason = collector_first_reason_for_room();
    while (request->result == NULL) {
        const bool has_collected = collector_collect(this_record, reason);
        const bool would_fit = has_collected && had_room_after_collection(request_cost(request));
        access_run(this_record, attempt_fetch, request);
        if (!has_collected) {
            return;
        }
        count_wait(request);
        if (would_fit && !request->granted) {
            continue;
        }
        if (reason == COLLECT_AS_LAST_RESORT) {
            return;
        }
        reason = COLLECT_AS_LAST_RESORT;
    }
}

static void fetch_or_collect(fetch_request *request) {
    request->is_shut_out = !fetch_through_gate(request);
    if (request->is_shut_out) {
        return;
    }
    if (request->deferred) {
        if (collector_keep_pace(this_record)) {
            count_wait(request);
        }
        access_run(this_record, attempt_fetch, request);
    }
    collect_for_room(request);
}

/* For gc-verify: marks the fetched objects as in use, and may leave nothing of a batch. If a
 * collection has run since a batch was fetched, only the batch's first object will be used, so only
 * that one is marked. */
static void *GC_CALLBACK admit_result(void *data) {
    fetch_request *request = data;
    if (!request->is_large && request->drops == batch_drops) {
        request->result = verify_admit_batch(request->result);
    } else {
        verify_admit_object(request->result);
    }
    return request->result;
}

/* The fetch is repeated only under gc-verify, if that withholds every object of a batch. */
static void fetch_outside(void *data) {
    fetch_request *request = data;
    do {
        fetch_or_collect(request);
    } while (request->result != NULL && verify_is_on() &&
             GC_call_with_alloc_lock(admit_result, request) == NULL);
}

/* ---- Managed ---- */

static void await_gate(void *seen) {
    gate_await_change(*(const uint32_t *)seen, FOSTER_NEVER);
}

/* The thread stays managed until it has put the batch to use, so no snapshot can come between. */
static bool fetch_from_share(thread_record *r, fetch_request *request) {
    request->result = request->is_light ? reserve_take_share(r, request->which) : NULL;
    request->drops = batch_drops;
    return request->result != NULL;
}

static void fetch_or_wait(thread_record *r, fetch_request *request) {
    if (record_lacks_room(r, __builtin_frame_address(0), COLLECTOR_STACK)) {
        return;
    }
    bool has_waited = false;
    do {
        uint32_t seen = gate_changes();
        if (!gate_is_closed()) {
            span_outside(r, fetch_outside, request);
        } else if (fetch_from_share(r, request)) {
            return;
        } else {
            if (!has_waited) {
                count_wait(request);
            }
            has_waited = request->is_shut_out = true;
            span_outside(r, await_gate, &seen);
        }
    } while (request->is_shut_out);
}

/* Sets the embedder's request_after_fetch, at a thread's first fetch and then now and again. */
static void cue_runtime(thread_record *r, size_t fetched) {
    if (fetched < r->bytes_until_cue) {
        r->bytes_until_cue -= fetched;
    } else if (r->stage == STAGE_BUILT) {
        r->bytes_until_cue = BYTES_BETWEEN_CUES;
        atomic_fetch_or(&r->head.request, atomic_load(&the_embedder)->request_after_fetch);
    }
}

static void **fetch_unready_batch(thread_record *r, size_class which) {
    fetch_request request = {.size = size_class_bytes(which),
                             .which = which,
                             .is_light =
                                 foster_thread_is_light(&r->head) && library_barrier() != NULL};
    request.may_run_ahead = request.is_light && r->batches_ahead < MOST_BATCHES_AHEAD;
    fetch_or_wait(r, &request);
    r->batches_ahead += request.ran_ahead;
    void **batch = request.result;
    if (batch != NULL && batch_drops != request.drops) {
        *batch = NULL; /* a collection may have freed all but the first object */
    }
    return batch;
}

/* Most of a batch lies in one block, which another core has just written. */
static void prefetch_block(const void *batch) {
    enum { CACHE_LINE = 64 };
    const uintptr_t first = (uintptr_t)batch;
    for (uintptr_t back = 0; back <= first % BDWGC_BLOCK_SIZE; back += CACHE_LINE) {
        __builtin_prefetch((const void *)(first - back), 1);
    }
}

void **fetch_batch(thread_record *r, size_class which) {
    if (!is_admitted(r, BDWGC_BLOCK_SIZE)) {
        return NULL;
    }
    bool has_run_low = false;
    void **batch = reserve_take_ready(which, &has_run_low);
    if (has_run_low) {
        restock_ask_for_top_up();
    }
    if (batch == NULL && (batch = fetch_unready_batch(r, which)) == NULL) {
        r->headroom = HEADROOM;
        return NULL;
    }
    prefetch_block(batch);
    batches_note_taken(r);
    shares_note_batch(r, which);
    cue_runtime(r, BDWGC_BLOCK_SIZE);
    return batch;
}

void *fetch_large_object(thread_record *r, size_t size, bool scanned, void *placeholder) {
    const size_t slack = size < SIZE_MAX / 2 ? (0 - size) % BDWGC_BLOCK_SIZE : 0;
    if (placeholder == NULL && !is_admitted(r, size + slack)) {
        return NULL;
    }
    fetch_request request = {
        .size = size, .which.scanned = scanned, .is_large = true, .placeholder = placeholder};
    if (size <= heap_limit()) {
        fetch_or_wait(r, &request);
    }
    if (request.result == NULL) {
        r->headroom = HEADROOM;
        return NULL;
    }
    trim_note_large_object(size);
    cue_runtime(r, size);
    return request.result;
}

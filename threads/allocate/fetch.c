/* Gets memory from bdwgc, or during a collection from the reserve. Applies the heap limit
 * (heap/limit.h), and asks for a collection when one is due or there is no room. Callees come
 * before their callers, so start with fetch_memory at the end. */
#include "threads/allocate/fetch.h"

#include "threads/base/library.h"
#include "threads/base/wait-counts.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/allocation-audit.h"
#include "threads/bdwgc/gate.h"
#include "threads/check/gc-verify.h"
#include "threads/collector/request.h"
#include "threads/collector/trim.h"
#include "threads/heap/batches.h"
#include "threads/heap/limit.h"
#include "threads/heap/pace.h"
#include "threads/heap/reserve.h"
#include "threads/heap/shares.h"
#include "threads/heap/usage.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/span.h"

enum { BATCH_SIZE = BDWGC_BLOCK_SIZE };

/* The bytes of the large objects that threads are fetching just now. */
static atomic_size_t reserved;

void fetch_after_fork(void) {
    atomic_store(&reserved, 0);
}

/* ---- Within an access to bdwgc ---- */

static size_t cost_of(const fetch_request *request) {
    return request->wanted == 0 ? request->size : BATCH_SIZE;
}

static void fetch(fetch_request *request, unsigned most) {
    if (request->wanted == 0) {
        request->results[0] = GC_generic_malloc(request->size, bdwgc_kind(request->which.scanned));
        audit_note_object(request->results[0]);
        request->count = request->results[0] != NULL;
        return;
    }
    request->drops = batch_drops;
    for (request->count = 0; request->count < most; request->count++) {
        GC_generic_malloc_many(request->size, bdwgc_kind(request->which.scanned),
                               &request->results[request->count]);
        audit_note_batch(request->results[request->count], request->size);
        if (request->results[request->count] == NULL) {
            break;
        }
    }
}

static uintptr_t block_number(const void *object) {
    return (uintptr_t)object / BATCH_SIZE;
}

/* Fetches a batch when the heap is at its limit. A block counts as in use while it contains one
 * live object, so the free gaps in such blocks can be used without raising the count. If bdwgc
 * hands out a new block instead, the batch is declined.
 *
 * A stale word may keep a declined block alive through the next collection. Using that block's gaps
 * would then grow the heap by a block for each collection, so a batch from it is skipped. */
static void fetch_from_gaps(fetch_request *request, size_t in_use) {
    if (in_use > limit_ceiling() + GAP_ALLOWANCE) {
        return;
    }
    fetch(request, 1);
    if (request->count > 0 && block_number(request->results[0]) == request->declined) {
        fetch(request, 1);
    }
    if (heap_measure().in_use > in_use) {
        request->declined = block_number(request->results[0]);
        request->results[0] = NULL;
        request->count = 0;
    }
}

static void fetch_if_room(fetch_request *request, heap_usage usage, size_t outside_heap) {
    const size_t in_use = usage.in_use;
    usage.in_use += outside_heap;
    request->granted = limit_has_room(usage, cost_of(request));
    if (request->granted) {
        fetch(request, request->wanted);
    } else if (limit_take_headroom(usage, cost_of(request))) {
        fetch(request, 1);
    } else if (request->wanted > 0) {
        fetch_from_gaps(request, in_use);
    }
}

/* Whether the thread may go on allocating while a collection that is due gets started. */
static bool may_run_ahead(const fetch_request *request, heap_usage usage) {
    return request->is_light && !shares_is_heavy(this_record) &&
           !pace_collection_is_overdue(usage, heap_limit());
}

/* A large object is reserved against the limit from before the heap is measured until it has been
 * allocated, so that threads which ask at once are not all granted the same room. */
static void fetch_within_limit(void *data) {
    fetch_request *request = data;
    if (request->placeholder != NULL) {
        GC_free(request->placeholder);
        request->placeholder = NULL;
    }
    size_t reservation = request->wanted == 0 ? request->size : 0;
    size_t others = reservation != 0 ? atomic_fetch_add(&reserved, reservation) : 0;
    heap_usage usage = heap_measure();
    request->found_due = !request->paced && pace_collection_is_due(usage, heap_limit());
    request->deferred = request->found_due && !may_run_ahead(request, usage);
    if (!request->deferred) {
        fetch_if_room(request, usage, others + heap_charged());
    }
    if (reservation != 0) {
        atomic_fetch_sub(&reserved, reservation);
    }
}

/* ---- Outside ---- */

static bool had_room_after_collection(size_t cost) {
    heap_usage usage = heap_measure();
    usage.in_use = heap_in_use_after_collection() + heap_charged();
    return limit_has_room(usage, cost);
}

static void count_wait(const fetch_request *request) {
    wait_counts_add(request->wanted == 0 ? FOSTER_WAITED_FOR_LARGE_OBJECT
                                         : FOSTER_WAITED_FOR_MEMORY);
}

/* The attempt that usually succeeds, and never waits for a collection. False if the gate is
 * closed. */
static bool fetch_through_gate(fetch_request *request) {
    if (!gate_enter()) {
        return false;
    }
    request->paced = this_record->inhibits > 0 || request->placeholder != NULL;
    access_run(this_record, fetch_within_limit, request);
    if (request->found_due && !request->deferred) {
        collector_start_if_due();
    }
    gate_leave();
    request->paced = true;
    return true;
}

/* Other threads may take all that a collection frees before this one is served. That does not prove
 * the heap full, so the thread tries again as long as its request would have fitted. */
static void collect_for_room(fetch_request *request) {
    collection_reason reason = collector_first_reason_for_room();
    for (bool goes_on = true; goes_on && request->count == 0;) {
        goes_on = collector_collect(this_record, reason);
        const bool would_fit = goes_on && had_room_after_collection(cost_of(request));
        if (goes_on) {
            count_wait(request);
        }
        access_run(this_record, fetch_within_limit, request);
        if (!would_fit || request->granted) {
            goes_on = goes_on && reason != COLLECT_AS_LAST_RESORT;
            reason = COLLECT_AS_LAST_RESORT;
        }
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
        access_run(this_record, fetch_within_limit, request);
    }
    collect_for_room(request);
}

/* For gc-verify: marks the fetched objects as in use, and drops any batch of which
 * verify_admit_batch leaves nothing. If a collection has run since a batch was fetched, only the
 * batch's first object will be used, so only that one is marked. */
static void *GC_CALLBACK admit_results(void *data) {
    fetch_request *request = data;
    unsigned kept = 0;
    for (unsigned i = 0; i < request->count; i++) {
        void **result = request->results[i];
        if (request->wanted > 0 && request->drops == batch_drops) {
            result = verify_admit_batch(result);
        } else {
            verify_admit_object(result);
        }
        request->results[kept] = result;
        kept += result != NULL;
    }
    request->count = kept;
    return NULL;
}

/* The loop's body runs only under gc-verify, which may withhold every object that was fetched. The
 * fetch is then repeated. */
static void fetch_outside(void *data) {
    fetch_request *request = data;
    for (fetch_or_collect(request); request->count > 0 && verify_is_on();
         fetch_or_collect(request)) {
        GC_call_with_alloc_lock(admit_results, request);
        if (request->count > 0) {
            return;
        }
    }
}

/* ---- Managed ---- */

static void await_gate(void *seen) {
    gate_await_change(*(const uint32_t *)seen, FOSTER_NEVER);
}

/* Serves the request from the reserve. The thread stays managed until it has put the batch to use,
 * so no snapshot can come between. */
static bool fetch_from_reserve(thread_record *r, fetch_request *request) {
    request->results[0] = request->is_light ? reserve_take(r, request->which) : NULL;
    request->count = request->results[0] != NULL;
    request->drops = batch_drops;
    return request->count > 0;
}

static void fetch_from_either(thread_record *r, fetch_request *request) {
    bool has_waited = false;
    do {
        uint32_t seen = gate_changes();
        if (!gate_is_closed()) {
            span_outside(r, fetch_outside, request);
        } else if (fetch_from_reserve(r, request)) {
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

bool fetch_memory(thread_record *r, fetch_request *request) {
    request->is_light =
        request->wanted > 0 && foster_thread_is_light(&r->head) && library_barrier() != NULL;
    if (request->size <= heap_limit() &&
        !record_lacks_room(r, __builtin_frame_address(0), COLLECTOR_STACK)) {
        fetch_from_either(r, request);
    }
    if (request->count == 0) {
        r->headroom = HEADROOM;
        return false;
    }
    if (r->stage == STAGE_BUILT) {
        atomic_fetch_or(&r->head.request, atomic_load(&the_embedder)->request_after_fetch);
    }
    trim_note_large_object(request->size);
    return true;
}

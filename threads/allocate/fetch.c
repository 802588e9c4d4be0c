/* Gets memory from bdwgc: applies the heap limit (heap/limit.h), and asks for a collection when one
 * is due or there is no room. Callees come before their callers, so start with fetch_from_bdwgc at
 * the end. */
#include "threads/allocate/fetch.h"

#include "threads/base/library.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/allocation-audit.h"
#include "threads/check/gc-verify.h"
#include "threads/collector/request.h"
#include "threads/heap/batches.h"
#include "threads/heap/limit.h"
#include "threads/heap/pace.h"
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
        request->results[0] = GC_generic_malloc(request->size, request->kind);
        audit_note_object(request->results[0]);
        request->count = request->results[0] != NULL;
        return;
    }
    request->drops = batch_drops;
    for (request->count = 0; request->count < most; request->count++) {
        GC_generic_malloc_many(request->size, request->kind, &request->results[request->count]);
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
    if (!request->paced && pace_collection_is_due(usage, heap_limit())) {
        request->deferred = true;
    } else {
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

/* Other threads may take all that a collection frees before this one is served. That does not prove
 * the heap full, so the thread tries again as long as its request would have fitted. */
static void fetch_or_collect(fetch_request *request) {
    thread_record *r = this_record;
    request->paced = r->inhibits > 0 || request->placeholder != NULL;
    request->deferred = false;
    access_run(r, fetch_within_limit, request);
    request->paced = true;
    if (request->deferred) {
        collector_keep_pace(r);
        access_run(r, fetch_within_limit, request);
    }
    for (bool may_fit = true; request->count == 0 && may_fit;) {
        may_fit =
            collector_collect(r, COLLECT_FOR_ROOM) && had_room_after_collection(cost_of(request));
        access_run(r, fetch_within_limit, request);
        may_fit = may_fit && !request->granted;
    }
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

bool fetch_from_bdwgc(thread_record *r, fetch_request *request) {
    if (request->size <= heap_limit() &&
        !record_lacks_room(r, __builtin_frame_address(0), COLLECTOR_STACK)) {
        span_outside(r, fetch_outside, request);
    }
    if (request->count == 0) {
        r->headroom = HEADROOM;
    } else if (r->stage == STAGE_BUILT) {
        atomic_fetch_or(&r->head.request, atomic_load(&the_embedder)->request_after_fetch);
    }
    return request->count > 0;
}

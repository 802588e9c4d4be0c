/* Fetches from bdwgc within the heap limit (heap/limit.h). Callees come before their callers, so
 * start at the end. */
#include "threads/allocate/attempt.h"

#include "threads/bdwgc/allocation-audit.h"
#include "threads/heap/batches.h"
#include "threads/heap/limit.h"
#include "threads/heap/pace.h"
#include "threads/heap/shares.h"

/* The bytes of the large objects that threads are fetching just now. */
static atomic_size_t reserved;

void attempts_after_fork(void) {
    atomic_store(&reserved, 0);
}

static void fetch(fetch_request *request) {
    const int kind = bdwgc_kind(request->which.scanned);
    if (request->is_large) {
        request->result = GC_generic_malloc(request->size, kind);
        audit_note_object(request->result);
    } else {
        request->drops = batch_drops;
        GC_generic_malloc_many(request->size, kind, &request->result);
        audit_note_batch(request->result, request->size);
    }
}

static uintptr_t block_number(const void *object) {
    return (uintptr_t)object / BDWGC_BLOCK_SIZE;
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
    fetch(request);
    if (request->result != NULL && block_number(request->result) == request->declined) {
        fetch(request);
    }
    if (heap_measure().in_use > in_use) {
        request->declined = block_number(request->result);
        request->result = NULL;
    }
}

static void fetch_if_room(fetch_request *request, heap_usage usage, size_t outside_heap) {
    const size_t in_use = usage.in_use;
    usage.in_use += outside_heap;
    request->granted = limit_has_room(usage, request_cost(request));
    if (request->granted || limit_take_headroom(usage, request_cost(request))) {
        fetch(request);
    } else if (!request->is_large) {
        fetch_from_gaps(request, in_use);
    }
}

/* A large object is reserved against the limit from before the heap is measured until it has been
 * allocated, so that threads which ask at once are not all granted the same room. */
void attempt_fetch(void *data) {
    fetch_request *request = data;
    if (request->placeholder != NULL) {
        GC_free(request->placeholder);
        request->placeholder = NULL;
    }
    size_t reservation = request->is_large ? request->size : 0;
    size_t others = reservation != 0 ? atomic_fetch_add(&reserved, reservation) : 0;
    heap_usage usage = heap_measure();
    request->found_due = !request->paced && pace_collection_is_due(usage, heap_limit());
    request->deferred =
        request->found_due && (!request->may_run_ahead || shares_is_heavy(this_record));
    if (!request->deferred) {
        fetch_if_room(request, usage, others + heap_charged());
    }
    if (reservation != 0) {
        atomic_fetch_sub(&reserved, reservation);
    }
}

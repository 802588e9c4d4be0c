/* Counts a runtime's memory outside the heap, such as its stacks, toward the heap limit. */
#include "threads/allocate/admit.h"
#include "threads/base/wait-counts.h"
#include "threads/bdwgc/gate.h"
#include "threads/collector/request.h"
#include "threads/heap/dependent.h"
#include "threads/heap/limit.h"
#include "threads/heap/usage.h"
#include "threads/safepoint/span.h"

typedef struct {
    size_t size;
    bool granted;
} charge_request;

/* Measuring takes bdwgc's lock, so during a collection an earlier figure has to do. */
static size_t heap_in_use(void) {
    if (!gate_enter()) {
        return heap_in_use_when_measured();
    }
    const size_t in_use = heap_measure().in_use;
    gate_leave();
    return in_use;
}

static bool try_charge(thread_record *r, size_t bytes) {
    const size_t in_use = heap_charge(bytes) + heap_in_use();
    if (limit_fits(in_use, bytes, heap_limit())) {
        return true;
    }
    if (bytes <= r->headroom && limit_fits(in_use, bytes, limit_ceiling())) {
        r->headroom -= bytes;
        return true;
    }
    heap_refund(bytes);
    return false;
}

static void charge_outside(void *data) {
    charge_request *request = data;
    request->granted = try_charge(this_record, request->size);
    for (collection_reason reason = collector_first_reason_for_room();
         !request->granted && collector_collect(this_record, reason);
         reason = COLLECT_AS_LAST_RESORT) {
        wait_counts_add(FOSTER_WAITED_FOR_MEMORY);
        request->granted = try_charge(this_record, request->size);
        if (reason == COLLECT_AS_LAST_RESORT) {
            break;
        }
    }
}

bool foster_thread_charge(foster_thread *thread, size_t bytes) {
    thread_record *r = record_of(thread);
    if (!is_admitted(r, bytes)) {
        return false;
    }
    charge_request request = {.size = bytes};
    if (bytes <= heap_limit()) {
        span_outside(r, charge_outside, &request);
    }
    if (!request.granted) {
        r->headroom = HEADROOM;
    }
    return request.granted;
}

void foster_threads_refund(size_t bytes) {
    heap_refund(bytes);
}

/* Dependents are never shed. So they get only a part of the limit, and not the last of the heap,
 * which is left to allocations, since those have no alternative. */
static void charge_dependent_outside(void *data) {
    charge_request *request = data;
    const size_t in_use = heap_charge(request->size) + heap_in_use();
    request->granted = limit_fits(in_use + HEADROOM, request->size, heap_limit()) &&
                       dependents_size() + request->size <= dependents_share_of(heap_limit());
    if (!request->granted) {
        heap_refund(request->size);
    }
    collector_start_if_due();
}

bool foster_dependent_add(foster_thread *thread, foster_dependent *dependent, const void *owner) {
    charge_request request = {.size = dependent->size};
    if (request.size <= heap_limit() && is_admitted(record_of(thread), request.size)) {
        span_outside(record_of(thread), charge_dependent_outside, &request);
    }
    if (request.granted) {
        dependents_add(dependent, owner);
    }
    return request.granted;
}

/* Keeps the heap limit, and the total of the memory outside the heap that counts toward it. */
#include "threads/heap/limit.h"

#include "threads/base/library.h"
#include "threads/heap/pace.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/span.h"

atomic_size_t heap_limit_in_bytes;
static atomic_size_t charged;

size_t heap_charged(void) {
    return atomic_load(&charged);
}

size_t heap_charge(size_t bytes) {
    return atomic_fetch_add(&charged, bytes);
}

void heap_refund(size_t bytes) {
    atomic_fetch_sub(&charged, bytes);
}

static void *GC_CALLBACK store_limit(void *data) {
    size_t bytes = *(const size_t *)data;
    atomic_store_explicit(&heap_limit_in_bytes, bytes, memory_order_relaxed);
    pace_note_limit(bytes);
    return NULL;
}

void heap_set_limit(size_t bytes) {
    if (bytes == 0) {
        bytes = sys_memory_size() / 2;
    }
    GC_call_with_alloc_lock(store_limit, &bytes);
}

static void set_limit_outside(void *data) {
    heap_set_limit(*(const size_t *)data);
}

foster_status foster_threads_set_max_heap_size(size_t bytes) {
    foster_status status = library_check();
    if (status == FOSTER_OK) {
        span_outside_if_managed(set_limit_outside, &bytes);
    }
    return status;
}

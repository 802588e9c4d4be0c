/* Measures the heap, and holds its limit and the pace of collection. */
#include "threads/heap/limit.h"

#include "threads/base/status.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/span.h"

enum {
    /* Left alone, bdwgc collects a small heap every few hundred KiB. This much is allocated
     * between collections at least; its pages cost nothing until they are used. */
    LEAST_CYCLE = 16 << 20,
    LEAST_HOST_CYCLE = 1 << 20, /* the same, where the host has set the pace */
    LARGEST_STEP = 16 << 20,    /* by which bdwgc grows its heap */
    /* A larger heap collects when it has allocated about as much as was live. */
    FREE_SPACE_DIVISOR = 2
};

static atomic_size_t limit, survived, charged;
static bool controls_pace;

heap_usage heap_measure(void) {
    GC_word size = 0;
    GC_word free_bytes = 0;
    GC_word recent = 0;
    GC_word unmapped = 0;
    GC_get_heap_usage_safe(&size, &free_bytes, &unmapped, &recent, NULL);
    return (heap_usage){size + unmapped, size - free_bytes, recent};
}

/* The heap's size when the system last had memory to spare, since the latest collection. */
static atomic_size_t probed_at;

/* Under bdwgc's lock, since asking takes the memory for a moment. */
static void *GC_CALLBACK probe(void *bytes) {
    return sys_has_memory(*(const size_t *)bytes) ? bytes : NULL;
}

static size_t saturating_sum(size_t a, size_t b) {
    return a <= SIZE_MAX - b ? a + b : SIZE_MAX;
}

/* bdwgc grows its heap by a whole step if it can, and then needs yet more for block headers. */
bool heap_can_provide(heap_usage usage, size_t cost, size_t spare) {
    size_t wanted = saturating_sum(cost, spare);
    if (saturating_sum(usage.in_use, wanted) <= usage.size ||
        (cost < HEAP_SPARE / 16 && atomic_load(&probed_at) == usage.size)) {
        return true;
    }
    size_t step = usage.size / FREE_SPACE_DIVISOR;
    wanted = saturating_sum(wanted, step < LARGEST_STEP ? step : LARGEST_STEP);
    bool available = GC_call_with_alloc_lock(probe, &wanted) != NULL;
    if (available && spare >= HEAP_SPARE) {
        atomic_store(&probed_at, usage.size);
    }
    return available;
}

void heap_note_collection(size_t in_use) {
    atomic_store(&probed_at, 0);
    atomic_store_explicit(&survived, in_use, memory_order_relaxed);
}

size_t heap_in_use_after_collection(void) {
    return atomic_load_explicit(&survived, memory_order_relaxed);
}

size_t heap_limit(void) {
    return atomic_load_explicit(&limit, memory_order_relaxed);
}

size_t heap_charged(void) {
    return atomic_load(&charged);
}

size_t heap_charge(size_t bytes) {
    return atomic_fetch_add(&charged, bytes);
}

void foster_threads_refund(size_t bytes) {
    atomic_fetch_sub(&charged, bytes);
}

void pace_take_control(void) {
    controls_pace = true;
    GC_set_free_space_divisor(FREE_SPACE_DIVISOR);
    GC_set_max_retries(1);
}

static void *GC_CALLBACK store_limit(void *data) {
    size_t bytes = *(const size_t *)data;
    atomic_store_explicit(&limit, bytes, memory_order_relaxed);
    if (controls_pace) {
        GC_set_min_bytes_allocd(bytes / 4 < LEAST_CYCLE ? bytes / 4 + 1 : LEAST_CYCLE);
    }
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

/* This is bdwgc's own rule, except that bdwgc also waits until the heap is exhausted. */
bool pace_collection_is_due(heap_usage usage) {
    size_t recent = usage.allocated_since_collection;
    size_t most = heap_limit();
    if (usage.in_use >= most - most / 8 && recent >= most / 32) {
        return true;
    }
    return recent >= LEAST_HOST_CYCLE && recent >= GC_get_min_bytes_allocd() &&
           recent / 2 >= heap_in_use_after_collection() / GC_get_free_space_divisor();
}

/* Measures the heap, and asks the system whether it could grow. */
#include "threads/heap/usage.h"

#include "threads/os/bdwgc.h"

#include <stdint.h>

enum { LARGEST_STEP = 16 << 20 }; /* bdwgc grows its heap by no more than this at a time */

static atomic_size_t survived;      /* the bytes in use when the latest collection ended */
static atomic_size_t stayed_mapped; /* the bytes mapped then */
static atomic_size_t measured;      /* the bytes in use at the latest heap_measure */

/* The heap's size when the system last proved to have spare memory. Each collection zeroes it. */
static atomic_size_t probed_at;

heap_usage heap_measure(void) {
    GC_word size = 0;
    GC_word free_bytes = 0;
    GC_word recent = 0;
    GC_word unmapped = 0;
    GC_get_heap_usage_safe(&size, &free_bytes, &unmapped, &recent, NULL);
    atomic_store_explicit(&measured, size - free_bytes, memory_order_relaxed);
    return (heap_usage){size + unmapped, size - free_bytes, recent, free_bytes};
}

size_t heap_in_use_when_measured(void) {
    return atomic_load_explicit(&measured, memory_order_relaxed);
}

/* Runs under bdwgc's lock, since the probe briefly maps memory that bdwgc might need at that same
 * moment. */
static void *GC_CALLBACK probe(void *bytes) {
    return sys_has_memory(*(const size_t *)bytes) ? bytes : NULL;
}

static size_t saturating_sum(size_t a, size_t b) {
    return a <= SIZE_MAX - b ? a + b : SIZE_MAX;
}

/* The probe asks the system for a whole step of heap growth on top of `cost` and `spare`. bdwgc
 * grows by a whole step if it can, and then needs still more memory for block headers. */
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

void heap_note_collection(size_t in_use, size_t mapped) {
    atomic_store_explicit(&stayed_mapped, mapped, memory_order_relaxed);
    atomic_store(&probed_at, 0);
    atomic_store_explicit(&survived, in_use, memory_order_relaxed);
}

size_t heap_in_use_after_collection(void) {
    return atomic_load_explicit(&survived, memory_order_relaxed);
}

size_t heap_mapped_after_collection(void) {
    return atomic_load_explicit(&stayed_mapped, memory_order_relaxed);
}

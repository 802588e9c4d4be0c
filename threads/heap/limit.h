/* The heap limit, and the headroom by which a thread may pass it. The library enforces the limit
 * itself, because bdwgc aborts if it meets its own limit while it registers a thread.
 *
 * The tests are inline, since every refill of a batch makes them (allocate/attempt.c). */
#ifndef THREADS_HEAP_LIMIT_H
#define THREADS_HEAP_LIMIT_H

#include "threads/base/record.h"
#include "threads/heap/usage.h"

enum {
    /* What a new thread, or one that was just refused, may take beyond the limit. */
    HEADROOM = 256 << 10,
    /* What all threads together may take beyond the limit, in addition to a sixteenth of the
     * limit. */
    SHARED_HEADROOM = 4 << 20,
    /* Once the heap in use is more than this far past limit_ceiling, allocation stops looking for
     * free objects in partly used blocks. */
    GAP_ALLOWANCE = 256 << 10
};

/* Written only by heap_set_limit. */
extern atomic_size_t heap_limit_in_bytes;

static inline size_t heap_limit(void) {
    return atomic_load_explicit(&heap_limit_in_bytes, memory_order_relaxed);
}

/* Sets the limit, or its default if `bytes` is zero. It takes bdwgc's lock. */
void heap_set_limit(size_t bytes);

/* The bytes outside the heap that count toward the limit; see allocate/charge.c. */
size_t heap_charged(void);

/* Adds to those bytes, and returns the earlier total. */
size_t heap_charge(size_t bytes);

/* Subtracts from those bytes. */
void heap_refund(size_t bytes);

/* Whether `in_use + cost` is within `limit`, without overflow. */
static inline bool limit_fits(size_t in_use, size_t cost, size_t limit) {
    return in_use <= limit && cost <= limit - in_use;
}

/* The limit plus the headroom of all threads together. */
static inline size_t limit_ceiling(void) {
    size_t limit = heap_limit();
    size_t headroom = SHARED_HEADROOM + limit / 16;
    return limit < SIZE_MAX - GAP_ALLOWANCE - headroom ? limit + headroom
                                                       : SIZE_MAX - GAP_ALLOWANCE;
}

/* Whether `cost` more bytes are within the limit, and the system has memory for them. */
static inline bool limit_has_room(heap_usage usage, size_t cost) {
    return limit_fits(usage.in_use, cost, heap_limit()) &&
           heap_can_provide(usage, cost, HEAP_SPARE);
}

/* Pays for `cost` bytes beyond the limit out of the calling thread's headroom, if it can. */
static inline bool limit_take_headroom(heap_usage usage, size_t cost) {
    if (cost > this_record->headroom || !limit_fits(usage.in_use, cost, limit_ceiling()) ||
        !heap_can_provide(usage, cost, HEAP_SPARE / 2)) {
        return false;
    }
    this_record->headroom -= cost;
    return true;
}

#endif

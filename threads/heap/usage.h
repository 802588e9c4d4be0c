/* How large the heap is, and whether the system has memory for it to grow. */
#ifndef THREADS_HEAP_USAGE_H
#define THREADS_HEAP_USAGE_H

#include <stdbool.h>
#include <stddef.h>

/* All in bytes. */
typedef struct {
    size_t size, in_use, allocated_since_collection;
    size_t free_and_mapped; /* the part of `size` that is free, but not yet back with the system */
} heap_usage;

/* Reads bdwgc's current figures. It takes bdwgc's lock. */
heap_usage heap_measure(void);

/* The bytes in use when any thread last measured the heap. It takes no lock. */
size_t heap_in_use_when_measured(void);

/* Whether `cost` bytes can be allocated and still leave `spare` bytes, in the heap or in the
 * system. Some must be left, since bdwgc aborts if it runs out while it registers a thread. */
enum { HEAP_SPARE = 4 << 20 };
bool heap_can_provide(heap_usage usage, size_t cost, size_t spare);

/* Records the bytes in use, and those mapped, as a collection ends. */
void heap_note_collection(size_t in_use, size_t mapped);

/* Those two figures, for the latest collection. */
size_t heap_in_use_after_collection(void);
size_t heap_mapped_after_collection(void);

/* bdwgc's free-space divisor, where this library started bdwgc. With 2, a large heap is collected
 * once about as much has been allocated as was live, and it grows by half at a time. */
enum { FREE_SPACE_DIVISOR = 2 };

#endif

/* The heap's size and its limit. The limit is kept here and not by bdwgc, which aborts if it meets
 * its own while registering a thread. */
#ifndef THREADS_HEAP_LIMIT_H
#define THREADS_HEAP_LIMIT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t size, in_use, allocated_since_collection;
} heap_usage;

/* It takes bdwgc's lock. */
heap_usage heap_measure(void);

/* bdwgc also aborts if the system has no memory as it registers a thread. So this says whether
 * `cost` can be taken and still leave `spare` bytes, in the heap or with the system. */
enum { HEAP_SPARE = 4 << 20 };
bool heap_can_provide(heap_usage usage, size_t cost, size_t spare);

/* The collector notes the bytes in use as each collection ends. */
void heap_note_collection(size_t in_use);
size_t heap_in_use_after_collection(void);

size_t heap_limit(void);

/* Bytes outside the heap that count toward its limit. heap_charge gives the earlier total. */
size_t heap_charged(void);
size_t heap_charge(size_t bytes);

/* Makes the pace of collection this library's to set. Call it before bdwgc starts. */
void pace_take_control(void);

/* Zero is the default. It takes bdwgc's lock. */
void heap_set_limit(size_t bytes);

/* Whether a collection is due. */
bool pace_collection_is_due(heap_usage usage);

#endif

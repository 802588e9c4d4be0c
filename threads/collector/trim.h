/* Returns memory to the system after a spike, even if the program has gone quiet.
 *
 * bdwgc unmaps a block only as a collection ends, and only if the block has been free through
 * several. So while the heap is large, the collector thread now and then runs a collection that
 * nobody has asked for, and follows it with more if it finds much free memory. */
#ifndef THREADS_COLLECTOR_TRIM_H
#define THREADS_COLLECTOR_TRIM_H

#include <stddef.h>
#include <stdint.h>

/* A heap with less memory mapped than this is left alone. */
enum { SMALLEST_TRIMMED_HEAP = 64 << 20 };

/* For the collector thread, which owns schedule.lock. Makes a collection pending if one is due, and
 * returns when to call again. The lock is released meanwhile. */
int64_t trim_schedule(void);

/* The collecting thread calls both, around each of its collections. */
void trim_before_collection(void);
void trim_after_collection(void);

/* Call it after allocating a large object, which can make the heap large without any collection. */
void trim_note_large_object(size_t size);

#endif

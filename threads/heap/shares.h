/* Divides the reserve among the threads, by what each has allocated lately.
 *
 * A thread's share is twice what it has taken since the previous collection, plus a fading part of
 * what it took before, up to a cap. The cap grows with the live heap, as the
 * length of a collection does, so it amounts to a rate of allocation. A thread that allocates far
 * faster is *heavy*: it waits as soon as it finds that a collection is due, and it may
 * take nothing beyond its share. */
#ifndef THREADS_HEAP_SHARES_H
#define THREADS_HEAP_SHARES_H

#include "threads/heap/size-class.h"

/* How many batches of one size class each part of the reserve should have. */
typedef struct {
    size_t shares[RESERVE_PARTS]; /* the sum over all threads */
    size_t common[RESERVE_PARTS];
} class_plan;

typedef struct {
    class_plan classes[2][SIZE_CLASSES]; /* pointer-free objects first, then scanned ones */
} share_plan;

/* Records that the calling thread has taken a batch. */
void shares_note_batch(thread_record *r, size_class which);

/* Whether the thread is heavy, by what it has allocated so far. */
bool shares_is_heavy(const thread_record *r);

/* Sets each thread's shares for the coming collection, and fills in the totals. The caller owns
 * bdwgc's lock and the reserve's. */
void shares_set(share_plan *totals);

/* Records how long a collection took, in nanoseconds. */
void shares_note_duration(int64_t duration);

#endif

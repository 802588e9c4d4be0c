/* The *reserve*: batches that are set aside before a collection, since bdwgc gives none during it.
 *
 * It has two parts. The *early* part serves until the snapshot, and its objects are ordinary ones.
 * The *marked* part serves afterwards, and its objects are marked in advance, so that they survive
 * though bdwgc may never reach them. What is left over is kept for the next collection.
 *
 * Each thread has a *share* of each size class (heap/shares.h), which no other thread can take. The
 * rest is common, for threads and classes that were not foreseen. */
#ifndef THREADS_HEAP_RESERVE_H
#define THREADS_HEAP_RESERVE_H

#include "threads/heap/size-class.h"

/* Takes a batch for the calling thread, which is managed and light. NULL if the reserve is not
 * open, or has no more for this thread. It is not a safepoint. */
void **reserve_take(thread_record *r, size_class which);

/* ---- For the collecting thread, in this order ---- */

/* Sets each thread's shares, and so how large the reserve should be. Call it under bdwgc's lock. */
void reserve_plan(void);

/* How many more batches the class needs: for the threads' shares, or for the common part too. */
size_t reserve_shortfall(size_class which, bool includes_common);

/* How many batches the reserve has in all. */
size_t reserve_size(void);

/* Adds a batch, which must have been fetched since the latest collection. Call it under bdwgc's
 * lock. */
void reserve_add(size_class which, void **batch);

/* Lets threads take from the early part. */
void reserve_open(void);

/* Marks the marked part. Call it once bdwgc has cleared its marks. */
void reserve_mark(void);

/* Switches the threads, which are stopped, from the early part to the marked part. */
void reserve_switch_to_marked(void);

/* Marks what is left of the early part, and adds it to the marked part. */
void reserve_mark_leftovers(void);

/* Lets threads take no more. Call it after any reserve_open, even if no collection has run. */
void reserve_close(void);

/* ---- Under bdwgc's lock, with all threads stopped ---- */

/* Forgets all the batches, for a collection that will not mark them. */
void reserve_drop(void);

/* Calls `use` with each batch. */
void reserve_for_each(void (*use)(void *const *batch));

#endif

/* The *reserve*: batches that the collector thread fetches from bdwgc ahead of need.
 *
 * Between collections any thread may take them. That moves the work of sweeping, clearing and
 * faulting pages in to another core, and makes a refill short.
 *
 * During a collection bdwgc gives no memory, and the reserve is rationed to light code. Each thread
 * has a *share* of each size class (heap/shares.h), which no other thread can take. The rest is
 * common, for threads and classes that were not foreseen. The reserve then has two parts. The
 * *early* part serves until the snapshot, and its objects are ordinary ones. The *marked* part
 * serves afterwards, and its objects are marked in advance, so that they survive though bdwgc may
 * never reach them. */
#ifndef THREADS_HEAP_RESERVE_H
#define THREADS_HEAP_RESERVE_H

#include "threads/heap/size-class.h"

/* ---- For managed code. Neither is a safepoint. ---- */

/* Takes a batch between collections; otherwise, or if there is none, NULL. Sets `*has_run_low` if
 * the collector thread should now be asked for more. */
void **reserve_take_ready(size_class which, bool *has_run_low);

/* Takes a batch during a collection, for the calling thread, which is light. NULL if there is no
 * more for this thread. */
void **reserve_take_share(thread_record *r, size_class which);

/* ---- For the collector thread ---- */

/* How many more batches of the class should be made ready between collections. */
size_t reserve_ready_shortfall(size_class which);

/* How many batches the reserve has in all. */
size_t reserve_size(void);

/* Adds a batch, which must have been fetched since the latest collection. Call it under bdwgc's
 * lock. */
void reserve_add(size_class which, void **batch);

/* ---- For a concurrent collection, in this order ---- */

/* Sets each thread's shares, and so how large the reserve should be. Call it under bdwgc's lock. */
void reserve_plan(void);

/* How many more batches the class needs: for the threads' shares, or for the common part too. */
size_t reserve_shortfall(size_class which, bool includes_common);

/* Lets threads take from the early part. */
void reserve_open(void);

/* Marks the marked part. Call it once bdwgc has cleared its marks. */
void reserve_mark(void);

/* Switches the threads, which are stopped, from the early part to the marked part. */
void reserve_switch_to_marked(void);

/* Marks what is left of the early part, and adds it to the marked part. */
void reserve_mark_leftovers(void);

/* Ends the rationing. Call it after any reserve_plan, even if no collection has run. */
void reserve_close(void);

/* ---- Under bdwgc's lock, with all threads stopped ---- */

/* Forgets all the batches, for a collection that will not mark them. */
void reserve_drop(void);

/* Calls `use` with each batch. */
void reserve_for_each(void (*use)(void *const *batch));

#endif

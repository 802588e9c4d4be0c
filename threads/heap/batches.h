/* Batches: a thread's private free lists, from which it allocates without a lock. A batch is a list
 * of free objects of one size and kind, linked through their first words.
 *
 * Batches are not roots: each collection drops all that threads have. So an idle thread keeps no
 * memory and costs the marker nothing, and it does not matter that the links of pointer-free
 * objects cannot be traced. */
#ifndef THREADS_HEAP_BATCHES_H
#define THREADS_HEAP_BATCHES_H

#include "threads/base/record.h"

/* How many times all batches have been dropped. It changes only while no thread is managed. */
extern _Atomic uint32_t batch_drops;

/* Whether any thread has taken a batch since they were all dropped. */
extern atomic_bool batches_were_taken;

/* Records that the calling thread, which is managed, has taken a batch. */
void batches_note_taken(thread_record *r);

/* Forgets one thread's batches, which the next collection frees. The thread is the caller and is
 * managed, or it is stopped. */
void batches_drop(thread_record *r);

/* Forgets every thread's batches. All threads are stopped. */
void batches_drop_all(void);

/* Calls `use` with each batch of each thread, and with NULL for each empty one. All threads are
 * stopped. */
void batches_for_each(void (*use)(void *const *batch));

#endif

/* The slow path of allocation. */
#ifndef THREADS_ALLOCATE_SLOW_PATH_H
#define THREADS_ALLOCATE_SLOW_PATH_H

#include "threads/base/record.h"

/* What a new thread, or one that was just refused, may take beyond the heap limit. */
enum { HEADROOM = 256 * 1024 };

/* Call it once, outside and with a record, before any thread is adopted. */
void allocate_prepare(void);

/* Tells the verify mode that what is left of each batch is free. All threads are stopped. */
void allocate_note_unused_batches(void);

/* Has every thread forget its batches, which a collection then frees. All are stopped. */
void batches_drop_all(void);

/* The same for one managed thread, before it leaves the roster. */
void batches_drop(thread_record *r);

void fetch_after_fork(void);

#endif

/* Fetches batches and large objects, from the reserve or from bdwgc, within the heap limit. */
#ifndef THREADS_ALLOCATE_FETCH_H
#define THREADS_ALLOCATE_FETCH_H

#include "threads/heap/size-class.h"

/* Each function is for managed code, and is a safepoint. It collects if that is due or needed. It
 * returns NULL if nothing could be fetched, and the thread's headroom (heap/limit.h) is then
 * renewed. */

/* Fetches a batch, which the caller must put to use before its next safepoint. */
void **fetch_batch(thread_record *r, size_class which);

/* Fetches an object that is too large for a batch. `placeholder`, unless it is NULL, is an object
 * to free first. */
void *fetch_large_object(thread_record *r, size_t size, bool scanned, void *placeholder);

#endif

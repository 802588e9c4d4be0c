/* The slow path of allocation. The fast path is foster_allocate, in <foster/threads-inline.h>. */
#ifndef THREADS_ALLOCATE_SLOW_PATH_H
#define THREADS_ALLOCATE_SLOW_PATH_H

/* Creates bdwgc's kind for scanned objects. Call it once, outside and with a record, before any
 * thread is adopted. */
void allocate_prepare(void);

#endif

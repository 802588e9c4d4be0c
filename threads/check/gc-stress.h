/* gc-stress: a collection at each allocation whose backtrace is new. */
#ifndef THREADS_CHECK_GC_STRESS_H
#define THREADS_CHECK_GC_STRESS_H

#include "threads/base/record.h"

/* While stress is on, every allocation must take the slow path. */
bool stress_is_on(void);

/* Calls `collect` if the allocation's backtrace is new. `collect` returns whether a collection ran.
 * `frame` and `return_address` are those of the library function that the runtime called. For
 * managed code; a safepoint. */
void stress_before_allocation(thread_record *r, const void *frame, const void *return_address,
                              bool (*collect)(thread_record *));

#endif

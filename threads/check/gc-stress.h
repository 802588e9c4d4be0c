/* The stress mode: a collection at each allocation whose backtrace is new. */
#ifndef THREADS_CHECK_GC_STRESS_H
#define THREADS_CHECK_GC_STRESS_H

#include "threads/base/record.h"

bool stress_is_on(void);

/* For managed code, and a safepoint. `frame` and `return_address` are those of the library's
 * function that the runtime called. */
void stress_before_allocation(thread_record *r, const void *frame, const void *return_address);

#endif

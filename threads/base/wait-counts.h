/* Counts how often threads have waited for a collection, and why. */
#ifndef THREADS_BASE_WAIT_COUNTS_H
#define THREADS_BASE_WAIT_COUNTS_H

#include "threads/base/record.h"

/* Counts one wait by the calling thread, which has a record. */
void wait_counts_add(foster_wait_cause cause);

/* The count for all threads together, including those that have gone. */
uint64_t wait_counts_total(foster_wait_cause cause);

#endif

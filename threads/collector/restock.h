/* Fills the reserve before a concurrent collection. */
#ifndef THREADS_COLLECTOR_RESTOCK_H
#define THREADS_COLLECTOR_RESTOCK_H

#include "threads/base/record.h"

/* Sets the threads' shares, and fetches what the reserve lacks, as far as the heap limit allows.
 * `r` is the collecting thread's record. Call it outside, and not within an access. */
void restock_reserve(thread_record *r);

#endif

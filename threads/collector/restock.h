/* Fills the reserve: before a concurrent collection, and as threads use it between collections. */
#ifndef THREADS_COLLECTOR_RESTOCK_H
#define THREADS_COLLECTOR_RESTOCK_H

#include "threads/heap/size-class.h"

/* Sets the threads' shares, and fetches what the reserve lacks, as far as the heap limit allows.
 * `r` is the collecting thread's record. Call it outside, and not within an access. */
void restock_reserve(thread_record *r);

/* For a thread that has had to fetch a batch itself, and is still within that access: adds a few
 * more of the class to the reserve, if that is cheaper than fetching them one by one. */
void restock_in_passing(size_class which);

/* Wakes the collector thread to top the reserve up. Call it in any state; it never waits. */
void restock_ask_for_top_up(void);

/* For the collector thread, which owns schedule.lock: tops the reserve up, if that has been asked
 * for. The lock is released meanwhile. */
void restock_top_up(thread_record *r);

#endif

/* The counts behind foster_threads_get_statistics. */
#ifndef THREADS_HEAP_STATISTICS_H
#define THREADS_HEAP_STATISTICS_H

#include <foster/threads.h>

#include <stdbool.h>

/* ---- Called under bdwgc's lock ---- */

/* Each adds to the totals. Times are in nanoseconds. */
void statistics_count_collection(void);
void statistics_count_pause(int64_t time_to_safepoint, int64_t pause);
void statistics_count_verification(void);
void statistics_count_bad_roots(size_t count);

/* The totals, with the heap's current figures. */
foster_threads_statistics statistics_read(void);

/* ---- Called by any thread, without a lock ---- */

void statistics_count_adoption(void);
void statistics_count_exit(void);

/* In the child of a fork: counts the caller alone as live, whatever the others were doing. */
void statistics_after_fork(void);

/* Counts an allocation under stress. `unique` says that its backtrace was new. */
void statistics_count_trace(bool unique);

#endif

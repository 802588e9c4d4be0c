/* The collector's side of the barrier, by which light code runs while bdwgc marks. The threads'
 * side is in <foster/threads-inline.h>.
 *
 * A collection takes the barrier through three phases. While *marking*, threads log the pointers
 * that they overwrite or read weakly. While *clearing*, everything that they can reach is marked,
 * so nothing is logged; but dead weak links have yet to be cleared, so weak reads wait. Otherwise
 * the barrier is *off*. */
#ifndef THREADS_HEAP_BARRIER_H
#define THREADS_HEAP_BARRIER_H

#include "threads/heap/marker.h"

/* ---- For the collecting thread, in this order ---- */

/* Begins the marking phase. Threads are stopped. */
void barrier_begin_marking(void);

/* Marks all that the logs lead to so far, and says whether there was any new entry. Threads may be
 * running. */
bool barrier_trace_logs(marker *tracer);

/* Ends the marking phase, and begins the clearing phase. Threads are stopped. False if a log has
 * lost an entry for want of memory, so that the marks may be incomplete. */
bool barrier_begin_clearing(void);

/* Turns the barrier off, wakes the threads that wait to read, and frees the logs. */
void barrier_end(void);

/* ---- For any thread ---- */

bool barrier_is_marking(void);

/* Returns once the barrier is not in its clearing phase. A managed caller stays managed meanwhile,
 * since nothing stops the threads during that phase. */
void barrier_await_clearing(void);

#endif

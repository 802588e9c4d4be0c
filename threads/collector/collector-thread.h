/* The collector thread, `foster-gc`, on which the library's own collections run. */
#ifndef THREADS_COLLECTOR_COLLECTOR_THREAD_H
#define THREADS_COLLECTOR_COLLECTOR_THREAD_H

#include "threads/base/record.h"

/* Starts the thread, and waits while it runs `prepare`. Do not call it again once it succeeds. */
bool collector_thread_start(void (*prepare)(void *), void *data);

/* ---- The caller owns schedule.lock ---- */

/* Starts the thread if the process has none, as after a fork. False if that fails. */
bool collector_thread_ensure(void);

/* Runs the pending collection on the calling thread, whose record is `r`, and publishes the outcome
 * in the schedule. The lock is released meanwhile. */
void collector_run_collection(thread_record *r);

#endif

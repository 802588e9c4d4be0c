/* The loader thread, `foster-loader`, which takes the dynamic loader's lock ahead of a collection
 * and grants the collector thread a lease on static data. bdwgc/static-data.h says why. */
#ifndef THREADS_COLLECTOR_LOADER_THREAD_H
#define THREADS_COLLECTOR_LOADER_THREAD_H

#include <stdbool.h>
#include <stdint.h>

/* Starts the thread now if static data is scanned, before the host can forbid new threads. */
void loader_thread_start_early(void);

/* ---- The caller owns schedule.lock ---- */

/* Starts the thread if collections need a lease and it is not running. The lock is released
 * meanwhile, since starting a thread may take a lock of the loader's. */
void loader_thread_start_if_needed(void);

/* Whether the collector thread should wait for a lease. If the loader thread could not be started,
 * bdwgc lists the modules for itself. */
bool loader_thread_will_grant_lease(void);

/* Takes the loader's lock on the calling thread, grants a lease, and returns when the lease has
 * ended. The schedule's lock is released meanwhile. */
void loader_grant_lease(void);

/* Whether only the loader's lock keeps a collection from beginning: the loader thread has waited
 * `time` or longer for it, and the caller does not own it. Its owner may be a dl_iterate_phdr
 * callback that is waiting for the caller. */
bool loader_lock_blocks_collection(int64_t time);

#endif

/* An *access* is a stretch in which a thread allocates from bdwgc or has it collect. The library
 * does neither at any other time, except to register a thread.
 *
 * While the library is bdwgc's only user, a thread owns the *access lock* throughout its access,
 * and that includes the collector thread. So no other thread is inside bdwgc during a collection.
 * Threads therefore need not be registered to allocate, and bdwgc sends no signal.
 *
 * Once bdwgc is shared (sharing.h), anyone may collect at any time. A thread is then registered
 * throughout its access, and takes the lock only to begin and to end the access. Any number of
 * threads may be within an access at once, since bdwgc may run the host's finalizers on them. */
#ifndef THREADS_BDWGC_ACCESS_H
#define THREADS_BDWGC_ACCESS_H

#include "threads/base/record.h"

/* Every function here is called outside, unless its comment says otherwise. */

/* Begin and end an access. If the thread has to be registered, `bottom` is the highest address of
 * its stack that bdwgc scans. */
void access_begin(thread_record *r, void *bottom);
void access_end(thread_record *r);

/* Runs `body` within an access. bdwgc scans no frame above this call. */
void access_run(thread_record *r, void (*body)(void *), void *data);

/* Like access_run, for managed code, whose frames stay roots. A safepoint. */
void access_run_from_managed(thread_record *r, void (*body)(void *), void *data);

/* Registers the calling thread for good, if another user of bdwgc expects that of it. */
void access_register_if_expected(thread_record *r);

/* Runs the host's finalizers that a collection has made ready, unless the host runs them on
 * demand. */
void access_run_host_finalizers(thread_record *r);

/* Take and release the access lock, in order to call the functions of sharing.h. */
void access_lock(void);
void access_unlock(void);

/* In the child of a fork: forgets the accesses of the threads that have vanished. */
void access_after_fork(void);

/* Calls sharing_start_alone, for the thread at whose request bdwgc was started. */
void access_start_alone(thread_record *starter);

/* Whether any thread is within an access or waiting for one. Any thread may ask, in any state. */
bool access_is_in_demand(void);

#endif

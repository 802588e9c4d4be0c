/* The one way by which the library's threads allocate from bdwgc, or have it collect.
 *
 * While the library is bdwgc's only user, one thread is inside at a time, and only a thread that is
 * inside collects. So no other needs to be registered then, and bdwgc sends no signal. Once bdwgc
 * is shared, anyone may collect at any time: threads are then registered while inside, and any
 * number may be, since bdwgc may run the host's finalizers on them. */
#ifndef THREADS_BDWGC_ACCESS_H
#define THREADS_BDWGC_ACCESS_H

#include "threads/base/record.h"

/* All of these are called outside, unless they say otherwise. */

/* `bottom` is the highest address that bdwgc scans, if the thread has to be registered. */
void access_begin(thread_record *r, void *bottom);
void access_end(thread_record *r);

/* Runs `body` inside. bdwgc scans no frame above this call. */
void access_run(thread_record *r, void (*body)(void *), void *data);

/* The same from managed code, whose frames stay roots. */
void access_run_from_managed(thread_record *r, void (*body)(void *), void *data);

/* Enters and leaves, so that the thread is registered for good if another user expects that. */
void access_register_if_expected(thread_record *r);

/* Runs the finalizers that a collection left, unless the host has them run on demand. */
void access_run_host_finalizers(thread_record *r);

/* For changes to what sharing.h describes. In the child of a fork, the lock is free. */
void access_lock(void);
void access_unlock(void);
void access_after_fork(void);

/* For the thread that has started bdwgc; see sharing_start_alone. */
void access_start_alone(thread_record *starter);

/* Any thread may ask, in any state. Visitors are inside, or waiting to be. */
bool access_is_in_demand(void);

#endif

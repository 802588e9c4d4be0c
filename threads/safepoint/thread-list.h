/* The list of adopted threads, newest first. */
#ifndef THREADS_SAFEPOINT_THREAD_LIST_H
#define THREADS_SAFEPOINT_THREAD_LIST_H

#include "threads/base/record.h"

/* The list changes only under both thread_list_lock and bdwgc's lock, so the owner of either may
 * walk it. A hold owns thread_list_lock from start to end.
 *
 * The library's locks are taken outside, and in this order: thread_list_lock, the access lock
 * (bdwgc/access.h), the schedule's lock (collector/schedule.h), bdwgc's own lock, the reserve's
 * lock (heap/reserve.c). Managed code too may take that last one. */
extern foster_lock thread_list_lock;
extern thread_record *thread_list_first;
extern atomic_size_t thread_list_length; /* any thread may read it */

/* The request word with which a thread joins the list. The handshake sets it to
 * FOSTER_REQUEST_FENCE while there is no process-wide memory barrier, and otherwise to zero. */
extern _Atomic uint32_t thread_list_initial_request;

/* Call both outside, owning no lock. */
void thread_list_add(thread_record *r);
void thread_list_remove(thread_record *r);

#endif

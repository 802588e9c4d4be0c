/* Has bdwgc scan static data without taking the dynamic loader's lock, in the library's own
 * collections.
 *
 * By default bdwgc lists the loaded modules while it owns its own lock, which deadlocks if a
 * dl_iterate_phdr callback needs bdwgc. bdwgc then scans the modules without the loader's lock,
 * which crashes on a dlclose. So another thread takes the loader's lock first, and grants the
 * collector thread a *lease*: a list of the modules' writable segments, which stays valid while the
 * granting thread keeps that lock, and which can expire.
 *
 * The granting thread is the library's own loader thread, since any other thread might own
 * something that a dl_iterate_phdr callback is waiting for. A callback that needs a collection owns
 * the loader's lock already, and so grants the lease itself. */
#ifndef THREADS_BDWGC_STATIC_DATA_H
#define THREADS_BDWGC_STATIC_DATA_H

#include "threads/base/event-count.h"
#include "threads/os/bdwgc.h"

/* Has bdwgc skip static data until static_data_enable, where it can begin to scan that later. Call
 * it before bdwgc starts. */
void static_data_postpone(void);
bool static_data_is_postponed(void);

/* Undoes static_data_postpone, but not the host's own GC_set_no_dls. Call it under bdwgc's lock. */
void static_data_enable(void);

/* Whether bdwgc would take the loader's lock to collect, so that a collection should wait for a
 * lease. */
bool static_data_needs_lease(void);

/* Takes the loader's lock, grants a lease, and signals `granted`. If a collection confirms the
 * lease (static_data_add_roots), the function returns when the lease ends. Otherwise it returns
 * after a short time, or as soon as static_data_release_count differs from `releases`, a value that
 * the caller read earlier. False if there is no memory for the list. */
bool static_data_grant_lease(uint32_t releases, event_count *granted);

/* How many times static_data_release has been called. */
uint32_t static_data_release_count(void);

/* Tells a granting thread to give up the loader's lock, unless its lease is confirmed and in
 * use. */
void static_data_release(void);

/* For the collecting thread: takes the lease that has been granted. False if there is none. */
bool static_data_take_lease(void);

/* The collecting thread calls both, around its collection, whether or not it took a lease. The
 * first is false if the lease has expired: the collection must then wait for another. */
bool static_data_add_roots(void);
void static_data_remove_roots(void);

/* Call it at each event of any collection. */
void static_data_note_event(GC_EventType event);

/* Call it from the hook that pushes roots. It pushes the leased segments if bdwgc will not scan
 * them. */
void static_data_push_roots(void);

/* Call it when the last hook that pushes roots has returned. A lease cannot expire during
 * marking. */
void static_data_note_marking(void);

/* In the child of a fork: discards any lease. */
void static_data_after_fork(void);

#endif

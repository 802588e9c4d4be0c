/* Whether anyone else in the process uses bdwgc, and what changes once someone does.
 *
 * While the library is alone, bdwgc is disabled between the library's own collections, scans no
 * static data unless asked to, and has no signal handlers. Another user is either announced, by an
 * option, a module that links bdwgc or a call that registers a thread, or is found out by its
 * allocation. One that is found out believes that its GC_INIT registered its thread, which is taken
 * to be a primary thread: the process's first, or the one that started the library. So collection
 * is put off until those have been registered. */
#ifndef THREADS_BDWGC_SHARING_H
#define THREADS_BDWGC_SHARING_H

#include "threads/base/record.h"

/* True for good once bdwgc collects by its own rules, and on any registered thread. */
bool sharing_has_begun(void);

/* The rest are called with the door locked, or before the library is running. */

/* Call one of these first: for a bdwgc that the host has started, or that `starter` has. */
void sharing_start_shared(void);
void sharing_start_alone(thread_record *starter, const foster_lock *lock);

void sharing_scan_static_data(void);

/* `expects_registration` says that the other user takes the primary threads to be registered. */
void sharing_announce(bool expects_registration);

void sharing_look_for_others(void);

/* Looks for others, and registers the caller for good if one of them expects that. */
void sharing_update(thread_record *r);

/* Whether `r` is a primary thread that must not be registered and then unregistered. bdwgc would
 * keep a stale pointer to its free lists, and a later user's allocation on it would crash. */
bool sharing_must_not_unregister(const thread_record *r);

void sharing_note_exit(const thread_record *r);

/* In the child, whose only primary thread is the caller. */
void sharing_after_fork(void);

/* Collects on the caller, which is registered, unless collection is put off. */
void sharing_collect(void);

/* For each collection as it begins, under bdwgc's lock alone. */
void sharing_note_collection(void);

#endif

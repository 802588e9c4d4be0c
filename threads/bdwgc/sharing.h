/* Sharing bdwgc: whether anyone else in the process uses it, and what changes once someone does.
 *
 * While the library is alone, bdwgc is disabled between the library's own collections, scans no
 * static data unless asked to, and has no signal handlers. Another user is either *announced* (by
 * an option, by a module that links bdwgc, or by a call that registers a thread) or *detected* by
 * its allocations. A detected user believes that its call of GC_INIT registered the calling thread,
 * though the call did nothing. That thread is assumed to be a *primary* thread: the process's
 * first, or the one that started the library. So collection is deferred until both of those have
 * been registered. */
#ifndef THREADS_BDWGC_SHARING_H
#define THREADS_BDWGC_SHARING_H

#include "threads/base/record.h"

/* Whether bdwgc is shared: it then collects by its own rules, on any registered thread. Once true,
 * this stays true. */
bool sharing_has_begun(void);

/* Whether bdwgc has shown no sign of another user. No thread but the collecting one is then
 * registered during a collection. */
bool sharing_is_ruled_out(void);

/* Whether bdwgc may run the host's finalizers on any thread that allocates or collects. */
bool sharing_runs_finalizers(void);

/* ---- The caller owns the access lock, or the library is not yet running ---- */

/* Call one of these two before any other function here. sharing_start_shared is for a bdwgc that
 * the host has started. sharing_start_alone is for a bdwgc that the library started at the request
 * of `starter`; `lock` is the access lock. */
void sharing_start_shared(void);
void sharing_start_alone(thread_record *starter, const foster_lock *lock);

/* Has static data scanned from now on, unless the host has turned that off. */
void sharing_scan_static_data(void);

/* Records that bdwgc has another user. `expects_registration` says that this user assumes the
 * primary threads to be registered. */
void sharing_announce(bool expects_registration);

/* Checks the allocation audit and bdwgc's settings for signs of another user, and acts on them. */
void sharing_look_for_others(void);

/* Looks for other users, registers the caller for good if one of them expects that, and begins
 * sharing if there is another user and no primary thread has to be registered first. */
void sharing_update(thread_record *r);

/* Whether `r` is a primary thread that is not yet registered for good. Such a thread must not be
 * registered and then unregistered: bdwgc would keep a stale pointer to its free lists, and a later
 * user's allocation on that thread would crash. */
bool sharing_must_not_unregister(const thread_record *r);

/* Stops waiting for `r` to be registered, if it is a primary thread. */
void sharing_note_exit(const thread_record *r);

/* In the child of a fork: makes the caller the only primary thread. */
void sharing_after_fork(void);

/* For the collecting thread: runs `body`, in which bdwgc runs none of the host's finalizers. */
void sharing_run_without_finalizers(void (*body)(void *), void *data);

/* Runs a collection on the calling thread, which is registered, unless collection is deferred. */
void sharing_collect(void);

/* Looks for another user as a collection begins. The caller owns bdwgc's lock, and need not own the
 * access lock. */
void sharing_note_collection(void);

#endif

/* Has bdwgc scan static data without taking the loader's lock, in the library's own collections.
 *
 * Left to itself, bdwgc lists the loaded modules while it holds its own lock, which deadlocks with
 * a callback from within dl_iterate_phdr; and it scans them unlocked, which crashes on a dlclose.
 * So another thread takes the loader's lock first, offers the list to the collector thread, and
 * keeps the lock while that is in use. It is a thread of the library's own, the loader thread: any
 * other might own something that such a callback is waiting for. A callback that needs a collection
 * has the lock already, and so makes the offer itself. */
#ifndef THREADS_BDWGC_STATIC_DATA_H
#define THREADS_BDWGC_STATIC_DATA_H

#include "threads/base/event-count.h"
#include "threads/os/bdwgc.h"

/* Has static data scanned from now on. Call it under bdwgc's lock. */
void static_data_enable(void);

/* Whether a collection should wait for an offer. */
bool static_data_needs_lease(void);

/* For the offering thread. It signals `offered`, and returns after the next static_data_release,
 * counted from `releases`, which it read earlier. It holds nobody up for long unless a collection
 * is using its offer. False for want of memory. */
bool static_data_grant_lease(uint32_t releases, event_count *granted);
uint32_t static_data_release_count(void);
void static_data_release(void);

/* For the collecting thread. The last two go around its collection, with an offer or without.
 * static_data_add_roots is false if the offer has lapsed: the collection must then wait for
 * another. */
bool static_data_take_lease(void);
bool static_data_add_roots(void);
void static_data_remove_roots(void);

/* For any collection: at each of its events, from the hook that pushes roots, and when the last
 * such hook has returned. */
void static_data_note_event(GC_EventType event);
void static_data_push_roots(void);
void static_data_note_marking(void);

void static_data_after_fork(void);

#endif

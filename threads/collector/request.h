/* How a thread asks for a collection. Except where noted, the caller is outside, and not within an
 * access to bdwgc. Afterwards it runs any finalizers of the host's that are ready. */
#ifndef THREADS_COLLECTOR_REQUEST_H
#define THREADS_COLLECTOR_REQUEST_H

#include "threads/base/record.h"

/* If enough has been allocated, has a collection run, and waits for it. It does not wait while the
 * collection is inhibited, or blocked by the loader's lock. */
void collector_keep_pace(thread_record *r);

typedef enum {
    /* Waits without limit for inhibitors (threads that bind GC-inhibit), and gives other threads
     * time between collections. */
    COLLECT_ON_REQUEST,
    /* Waits for inhibitors for two seconds at most. */
    COLLECT_FOR_ROOM,
    /* Does not wait for inhibitors, and waits only briefly for the loader's lock. */
    COLLECT_UNLESS_INHIBITED
} collection_reason;

/* Waits for a collection that begins after the call. False if none did: the caller or another
 * thread binds GC-inhibit, another thread keeps the loader's lock for two seconds, bdwgc is
 * disabled, or the caller gave up. */
bool collector_collect(thread_record *r, collection_reason reason);

/* Calls collector_collect with COLLECT_UNLESS_INHIBITED, for a managed caller. A safepoint. */
bool collector_try_from_managed(thread_record *r);

#endif

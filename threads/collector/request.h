/* How a thread asks for a collection. Except where noted, the caller is outside, and not within an
 * access to bdwgc. Afterwards it runs any finalizers of the host's that are ready. */
#ifndef THREADS_COLLECTOR_REQUEST_H
#define THREADS_COLLECTOR_REQUEST_H

#include "threads/base/record.h"

/* If enough has been allocated, has a collection run, and waits for it. It does not wait while the
 * collection is inhibited, or blocked by the loader's lock. Returns whether it waited. */
bool collector_keep_pace(thread_record *r);

/* If enough has been allocated, has the collector thread start a collection. It does not wait for
 * that, and runs no finalizers. False if GC-inhibit keeps the collection from starting. */
bool collector_start_if_due(void);

typedef enum {
    /* Waits without limit for inhibitors (threads that bind GC-inhibit), and gives other threads
     * time between collections. */
    COLLECT_ON_REQUEST,
    /* Waits for inhibitors for two seconds at most. */
    COLLECT_FOR_ROOM,
    /* The same, but stops every thread throughout, so that the reserve is freed too. No request is
     * refused before such a collection has been tried. */
    COLLECT_AS_LAST_RESORT,
    /* Does not wait for inhibitors, and waits only briefly for the loader's lock. It stops every
     * thread throughout, which is the cheapest way to collect. */
    COLLECT_FOR_STRESS
} collection_reason;

/* Waits for a collection that begins after the call. False if none did: the caller or another
 * thread binds GC-inhibit, another thread keeps the loader's lock for two seconds, bdwgc is
 * disabled, or the caller gave up. */
bool collector_collect(thread_record *r, collection_reason reason);

/* The first thing to try when the heap is full: COLLECT_FOR_ROOM, unless every collection stops all
 * threads anyway. */
collection_reason collector_first_reason_for_room(void);

/* For gc-stress, from managed code: collects unless that is inhibited, and says whether it did.
 * Under gc-verify, light code then sometimes goes on into a second collection's marking, where a
 * missed barrier can show. A safepoint. */
bool collector_stress(thread_record *r);

#endif

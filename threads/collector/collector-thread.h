/* The collector thread, and when it collects. Every function is called outside, and not inside the
 * door unless it says so. */
#ifndef THREADS_COLLECTOR_COLLECTOR_THREAD_H
#define THREADS_COLLECTOR_COLLECTOR_THREAD_H

#include "threads/base/record.h"

/* Starts the thread, and waits while it runs `prepare`. Call it until it succeeds, and no more. */
bool collector_thread_start(void (*prepare)(void *), void *data);

/* If static data is scanned, starts the loader thread now, before the host can forbid that. */
void loader_thread_start_early(void);

/* No collection begins between these two. They count the holders of GC-inhibit, may be called
 * inside the door, and wait for nothing but bdwgc's lock. */
void add_inhibitor(void);
void remove_inhibitor(void);

/* For a thread that is about to be a holder: lets a collection that is due go first. */
void await_due_collection(thread_record *r);

/* These go around an adoption. The first awaits its turn, unless a runtime's own binding or a hold
 * keeps that collection off anyway. */
void inhibit_begin_adoption(thread_record *r);
void inhibit_end_adoption(void);

/* If enough has been allocated, has a collection run, and waits unless something holds it off. */
void collector_keep_pace(thread_record *r);

typedef enum {
    COLLECT_ON_REQUEST, /* waits for holders, and gives other threads time between collections */
    COLLECT_FOR_ROOM,   /* waits for holders two seconds at most */
    COLLECT_UNLESS_INHIBITED
} collection_reason;

/* Waits for a collection that begins after the call. False if none did: the caller or another
 * thread holds GC-inhibit, another keeps the loader's lock for two seconds, bdwgc is disabled, or
 * the caller gave up. */
bool collector_collect(thread_record *r, collection_reason reason);

/* The steps of a fork. The first comes before threads are stopped, and the second after. */
void schedule_pause_for_fork(void);
void schedule_lock_for_fork(void);
void schedule_after_fork_in_parent(void);
void schedule_after_fork_in_child(void);

#endif

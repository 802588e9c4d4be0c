/* How a thread waits for the pending collection. Each kind of waiter loops on its own condition,
 * between await_begin and await_end, and owns schedule.lock whenever it tests the condition. */
#ifndef THREADS_COLLECTOR_AWAIT_H
#define THREADS_COLLECTOR_AWAIT_H

#include "threads/base/record.h"

typedef struct {
    thread_record *record;
    uint64_t finished;       /* schedule.finished as the wait began */
    int64_t loader_timeout;  /* how long to go on once the loader's lock blocks the collection */
    int64_t loader_deadline; /* when that time is up; FOSTER_NEVER until it first blocks */
} collection_wait;

/* Takes the schedule's lock, and begins a wait by the calling thread, whose record is `r`. */
collection_wait await_begin(thread_record *r, int64_t loader_timeout);

/* Whether a collection is pending, and none has finished since the wait began. */
bool await_is_pending(const collection_wait *wait);

/* Moves the pending collection along, or waits for a while. The lock is released meanwhile. False,
 * without waiting, if the thread should give up because another thread keeps the loader's lock. */
bool await_step(collection_wait *wait);

/* Makes a collection pending, and takes a first step, which never gives up. */
void await_request_collection(const collection_wait *wait);

/* Releases the schedule's lock. The first time that the loader's lock has blocked a collection for
 * seconds, it logs that. */
void await_end(void);

#endif

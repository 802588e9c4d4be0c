/* The state by which three kinds of thread agree on when a collection runs: the threads that want
 * one, the threads that inhibit it, and the collector and loader threads that carry it out.
 *
 * A collection that has been asked for is *pending*. It begins once no thread binds GC-inhibit. A
 * thread that wants to bind GC-inhibit first waits for any pending collection to run
 * (gc-inhibit.c). A thread is outside when it uses the schedule. */
#ifndef THREADS_COLLECTOR_SCHEDULE_H
#define THREADS_COLLECTOR_SCHEDULE_H

#include "threads/base/clock.h"
#include "threads/base/event-count.h"

#include <foster/threads-inline.h>

enum {
    POLL_TIME = 10 * MILLISECOND, /* how often a waiting thread considers giving up */
    SERVICE_STACK_SIZE = 1 << 20  /* for the collector thread and the loader thread */
};

typedef struct {
    foster_lock lock;    /* guards the fields after the two event counts */
    event_count changed; /* wakes the threads that wait for the collector thread */
    event_count wanted;  /* wakes the collector thread and the loader thread */

    bool has_thread, has_loader_thread;
    bool may_not_spawn; /* the process cannot have a collector thread */

    unsigned inhibitors; /* threads that bind GC-inhibit */
    unsigned adoptions;  /* adoptions under way; each inhibits for part of its time */
    uint64_t bindings;   /* how many times a thread has become an inhibitor */

    unsigned sleepers; /* threads in schedule_await_change */

    bool pending; /* a collection is wanted, or is running */
    bool running;
    bool is_topping_up;       /* the collector thread is in restock_top_up */
    uint64_t begun, finished; /* how many collections have begun, and how many have finished */
    bool succeeded;           /* the latest collection to finish really ran */
    int64_t finished_at;

    /* Until `finished` reaches this count, collections stop every thread and keep no reserve. */
    uint64_t stops_all_until;

    /* The earliest time at which a COLLECT_ON_REQUEST collection is made pending. The pause gives
     * other threads time to run between collections. */
    int64_t rest_until;

    enum { NO_FORK, FORK_WAITS, FORK_PROCEEDS } fork;
    unsigned lease_granters; /* threads that own or await the loader's lock, to grant a lease */
    int64_t loader_asked_at; /* when the loader thread asked for that lock, or FOSTER_NEVER */
} collection_schedule;

extern collection_schedule schedule;

/* ---- The caller owns schedule.lock ---- */

/* Whether a collection is pending, and nothing keeps it from beginning. */
bool schedule_may_begin(void);

/* Makes a collection pending if enough has been allocated. */
void schedule_if_due(void);

/* Releases the lock, sleeps until `changed` is signalled or `deadline` passes, and takes the lock
 * again. */
void schedule_await_change(int64_t deadline);

/* When a thread that is about to wait should next consider giving up. */
int64_t schedule_next_poll(void);

/* Releases the lock, sleeps while the count of `wanted` is `seen` but until `deadline` at most, and
 * takes the lock again. */
void schedule_await_work(uint32_t seen, int64_t deadline);

/* ---- The steps of a fork, in order ---- */

/* Before threads are stopped: waits for the collector thread to finish its work, and keeps it
 * from beginning more. */
void schedule_pause_for_fork(void);

/* After threads are stopped: takes the lock, for the fork itself. */
void schedule_lock_for_fork(void);

/* Lets collections begin again, and releases the lock. */
void schedule_after_fork_in_parent(void);

/* Forgets every thread but the caller. */
void schedule_after_fork_in_child(void);

#endif

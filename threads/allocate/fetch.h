/* Fetches batches and large objects from bdwgc or the reserve, within the heap limit. */
#ifndef THREADS_ALLOCATE_FETCH_H
#define THREADS_ALLOCATE_FETCH_H

#include "threads/heap/size-class.h"

enum { MOST_BATCHES = 8 }; /* the most batches that one request may fetch */

/* A request must be a local variable of the managed caller. It then lies in the thread's span,
 * which keeps the first object of each batch alive, though not always the rest. */
typedef struct {
    /* Set by the caller, who zeroes the other fields. */
    size_t size;       /* of one object */
    size_class which;  /* for a large object, only `scanned` is set */
    unsigned wanted;   /* how many batches; zero for one large object */
    void *placeholder; /* an object to free first; see allocate_huge */

    /* Private to fetch.c. */
    bool is_light;      /* it is for batches, and comes from light code */
    bool is_shut_out;   /* the latest attempt found the gate closed */
    bool found_due;     /* the latest attempt found a collection to be due */
    bool granted;       /* there seemed to be room, though bdwgc may still have found none */
    bool paced;         /* a collection that was due has had its chance to run */
    bool deferred;      /* nothing was fetched, so that a due collection can run first */
    uintptr_t declined; /* the number of the block that fetch_from_gaps declined */

    /* The outcome. */
    uint32_t drops; /* the value of batch_drops when the batches were fetched */
    unsigned count;
    void *results[MOST_BATCHES];
} fetch_request;

/* Serves the request, collecting if that is due or needed. False if nothing could be fetched; the
 * thread's headroom (heap/limit.h) is then renewed. For managed code; a safepoint. */
bool fetch_memory(thread_record *r, fetch_request *request);

/* In the child of a fork: forgets the room that other threads had reserved. */
void fetch_after_fork(void);

#endif

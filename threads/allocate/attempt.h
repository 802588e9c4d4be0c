/* A request for memory, and one attempt to serve it from bdwgc. fetch.c makes the attempts, and
 * waits or collects between them. */
#ifndef THREADS_ALLOCATE_ATTEMPT_H
#define THREADS_ALLOCATE_ATTEMPT_H

#include "threads/heap/size-class.h"
#include "threads/os/bdwgc.h"

/* A request must be a local variable of the managed caller. It then lies in the thread's span,
 * which keeps the first object of a batch alive, though not always the rest. */
typedef struct {
    size_t size;      /* of one object */
    size_class which; /* for a large object, only `scanned` is set */
    bool is_large;
    void *placeholder;
    bool is_light; /* it is for a batch, and comes from light code */
    /* Unless it is heavy, the thread may go on allocating while a collection that is due gets
     * started. That depends only on its own allocation, so no other thread can make it wait. */
    bool may_run_ahead;

    bool is_shut_out;   /* the latest attempt found the gate closed */
    bool found_due;     /* it found a collection to be due */
    bool deferred;      /* it fetched nothing, so that the collection can run first */
    bool ran_ahead;     /* or it fetched all the same, and started the collection */
    bool granted;       /* there seemed to be room, though bdwgc may still have found none */
    bool paced;         /* a collection that was due has had its chance to run */
    uintptr_t declined; /* the number of the block that fetch_from_gaps declined */

    void *result;
    uint32_t drops; /* the value of batch_drops when a batch was fetched */
} fetch_request;

/* The bytes that the request counts for against the heap limit. */
static inline size_t request_cost(const fetch_request *request) {
    return request->is_large ? request->size : BDWGC_BLOCK_SIZE;
}

/* Fetches what the fetch_request `data` asks for, unless there is no room or a collection should
 * come first. Call it within an access to bdwgc. */
void attempt_fetch(void *data);

/* In the child of a fork: forgets the room that other threads had reserved. */
void attempts_after_fork(void);

#endif

/* The *adapter*: the hooks of a runtime that runs registered, and its object for each thread. */
#ifndef THREADS_ADOPT_ADAPTER_H
#define THREADS_ADOPT_ADAPTER_H

#include "threads/base/library.h"
#include "threads/base/record.h"

/* Whether the calling thread must go through adapter_adopt before it runs the host's code. */
static inline bool adapter_must_adopt(const thread_record *r) {
    return r->adapter_stage == STAGE_UNADOPTED &&
           (!r->is_adopted || atomic_load_explicit(&the_adapter, memory_order_relaxed) != NULL);
}

/* Adopts the calling thread, which is registered, and has any adapter build its object. */
foster_status adapter_adopt(thread_record *r);

/* Has the adapter free any object of `r`, which is the caller's record or a vanished thread's. Call
 * it outside, owning no lock. */
void adapter_destroy_object(thread_record *r);

#endif

/* The *adapter*: the hooks of a runtime that runs registered, and its object for each thread. */
#ifndef THREADS_ADOPT_ADAPTER_H
#define THREADS_ADOPT_ADAPTER_H

#include "threads/base/record.h"

/* Has the adapter, which must be set, build the calling thread's object. See adoption_run. */
foster_status adapter_build_object(thread_record *r);

/* Has the adapter free any object of `r`, which is the caller's record or a vanished thread's. Call
 * it outside, owning no lock. */
void adapter_destroy_object(thread_record *r);

#endif

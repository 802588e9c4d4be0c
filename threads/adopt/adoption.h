/* The steps of adoption that an embedder and an adapter have in common. */
#ifndef THREADS_ADOPT_ADOPTION_H
#define THREADS_ADOPT_ADOPTION_H

#include "threads/base/record.h"

/* Has a runtime build its object for the calling thread, which is outside. */
typedef foster_status object_builder(thread_record *r);

/* Puts the calling thread on the thread list, runs `build` with deferrable signals blocked and
 * GC-inhibit bound, and tells the thread hook. `build` may be NULL. A thread may come here once for
 * the embedder and once for the adapter, and counts as one adoption. Call it outside. */
foster_status adoption_run(thread_record *r, object_builder *build);

#endif

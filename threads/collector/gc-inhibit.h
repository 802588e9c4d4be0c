/* GC-inhibit: while any thread binds it, no collection begins. A thread's bindings nest. */
#ifndef THREADS_COLLECTOR_GC_INHIBIT_H
#define THREADS_COLLECTOR_GC_INHIBIT_H

#include "threads/base/record.h"

/* Call both outside; they may be within an access to bdwgc. They do not wait for a pending
 * collection, only for the schedule's lock and bdwgc's. */
void inhibit_bind(thread_record *r);
void inhibit_unbind(thread_record *r);

/* Call both outside, around an adoption. The first lets a pending collection run, unless a
 * runtime's own binding or a hold is keeping that collection from running. */
void inhibit_begin_adoption(thread_record *r);
void inhibit_end_adoption(void);

#endif

/* A thread's bindings of GC-inhibit, which nest. */
#ifndef THREADS_COLLECTOR_GC_INHIBIT_H
#define THREADS_COLLECTOR_GC_INHIBIT_H

#include "threads/base/record.h"

/* Called outside, or inside the door. Neither waits for a collection that is due. */
void inhibit_bind(thread_record *r);
void inhibit_unbind(thread_record *r);

#endif

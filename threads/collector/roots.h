/* The roots that bdwgc cannot find for itself. */
#ifndef THREADS_COLLECTOR_ROOTS_H
#define THREADS_COLLECTOR_ROOTS_H

#include "threads/heap/marker.h"

/* Pushes static data, each thread's spans, whatever the embedder's hooks report, and the queue of
 * finalizers. With `includes_ephemerons`, every ephemeron is a root too. Call it from bdwgc's hook
 * for other roots, while no thread is managed. */
void roots_push(bool includes_ephemerons);

/* Adds the spans, and whatever the embedder's hooks report, to a marker. That is for roots that are
 * wanted after bdwgc's own marking has ended. No thread is managed. */
void roots_mark(marker *tracer);

#endif

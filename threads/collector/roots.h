/* The roots that bdwgc cannot find for itself. */
#ifndef THREADS_COLLECTOR_ROOTS_H
#define THREADS_COLLECTOR_ROOTS_H

#include <stdbool.h>

/* Pushes static data, each thread's spans, whatever the embedder's hooks report, and the queue of
 * finalizers. With `includes_ephemerons`, every ephemeron is a root too. Call it from bdwgc's hook
 * for other roots, while no thread is managed. */
void roots_push(bool includes_ephemerons);

/* Calls `visit` with each word that the embedder's hooks report, and perhaps each word of the
 * spans. That is for roots that are wanted after bdwgc's own marking has ended. No thread is
 * managed. */
void roots_visit(bool includes_spans, void (*visit)(const void *word, void *data), void *data);

#endif

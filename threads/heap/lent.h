/* *Lent* objects: those in which C code may move pointers about while bdwgc marks, with no barrier.
 * A concurrent collection scans each marked one again in its second pause, and so finds any pointer
 * that C has moved into it.
 *
 * The collecting thread calls these functions, in this order, under bdwgc's lock. */
#ifndef THREADS_HEAP_LENT_H
#define THREADS_HEAP_LENT_H

#include "threads/heap/marker.h"

/* Takes over the objects that have been lent so far. Threads are stopped. */
void lent_begin_collection(void);

/* Finds those that are marked, so that the pause need not look at the others. Threads may be
 * running. Any object that is marked from now on must be scanned within the pause. */
void lent_sort_out(void);

/* Scans those objects, and any that were lent during the collection. Threads are stopped. */
void lent_rescan(marker *tracer);

/* Forgets the objects that the collection has freed. Call it once the marks are final. */
void lent_end_collection(void);

#endif

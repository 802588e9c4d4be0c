/* What a collection does for ephemerons. Each function is called under bdwgc's lock, while no
 * thread can use an ephemeron: they are all stopped, or the barrier is in its clearing phase. */
#ifndef THREADS_HEAP_EPHEMERON_H
#define THREADS_HEAP_EPHEMERON_H

/* Marks the values whose keys are live, and breaks the ephemerons whose keys are dead. Call it
 * after marking, and before bdwgc clears weak links and marks the objects to be finalized. */
void ephemerons_resolve(void);

/* Settles the ephemerons whose fate depended on the objects to be finalized. Call it once the marks
 * are final. */
void ephemerons_finish(void);

/* Makes every ephemeron, key and value a root. It is for a collection that will call neither of the
 * functions above. */
void ephemerons_push_roots(void);

#endif

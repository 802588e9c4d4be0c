/* What a collection does for ephemerons, under bdwgc's lock and with managed threads stopped. */
#ifndef THREADS_HEAP_EPHEMERON_H
#define THREADS_HEAP_EPHEMERON_H

/* After marking, and before bdwgc clears weak links and marks what finalizers will be given. */
void ephemerons_resolve(void);

/* After that, when the marks are final. */
void ephemerons_finish(void);

/* With the roots, in a collection that will call neither of those. All are then strong. */
void ephemerons_push_roots(void);

#endif

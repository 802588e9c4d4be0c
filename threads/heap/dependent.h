/* The *dependents*: memory outside the heap that lasts as long as a heap object, its owner. */
#ifndef THREADS_HEAP_DEPENDENT_H
#define THREADS_HEAP_DEPENDENT_H

#include <foster/threads-inline.h>

/* Lists a dependent whose size has been charged. The caller is managed. */
void dependents_add(foster_dependent *self, const void *owner);

/* The bytes of the listed dependents, and of those added since the latest collection. */
size_t dependents_size(void);
size_t dependents_recent_size(void);

/* The most bytes of dependents under a heap limit. */
static inline size_t dependents_share_of(size_t limit) {
    return limit / 8;
}

/* Call it as each collection ends, even one that was abandoned. */
void dependents_note_collection(void);

/* Sets the dependents of dead owners aside for dependents_release_dead, and returns their size.
 * Call it under bdwgc's lock, once the objects that finalizers can reach have been marked. */
size_t dependents_find_dead(void);

bool dependents_have_dead(void);

/* For the collector thread alone, while it owns no lock. */
void dependents_release_dead(void);

#endif

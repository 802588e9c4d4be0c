/* The pace of collection: how much is allocated before the next one is due. */
#ifndef THREADS_HEAP_PACE_H
#define THREADS_HEAP_PACE_H

#include "threads/heap/usage.h"

/* Lets this library set bdwgc's pace, except for what the host has set. Call it before bdwgc
 * starts. */
void pace_take_control(void);

/* Whether pace_take_control has been called. */
bool pace_is_ours(void);

/* Adapts the pace to a new heap limit. Call it under bdwgc's lock. */
void pace_note_limit(size_t limit);

/* Whether enough has been allocated for a collection to be due, in a heap with that limit. */
bool pace_collection_is_due(heap_usage usage, size_t limit);

#endif

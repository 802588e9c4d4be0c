/* The verify mode. It keeps bdwgc's mark bits true between collections: set on what is in use. So a
 * root can be seen to point at an object that the latest collection freed. */
#ifndef THREADS_CHECK_GC_VERIFY_H
#define THREADS_CHECK_GC_VERIFY_H

#include <stdbool.h>

bool verify_is_on(void);

/* The rest are called under bdwgc's lock. */

void verify_note_object(const void *object, bool in_use);

/* For each object of a batch, which may be NULL. */
void verify_note_batch(void *const *batch, bool in_use);

/* A stale pointer would look sound again if its object were used again at once. So this gives a new
 * batch without those that the latest collection freed, up to a budget. NULL if none is left. */
void **verify_quarantine(void **batch);

/* Call it as each collection begins. Whether the mode is on, and the marks can be trusted. */
bool verify_is_due(void);

/* These two have the embedder check every thread's roots, while none is managed: first for what
 * earlier collections freed, if that is due, and then for what this one has. */
void verify_before_collection(void);
void verify_after_collection(void);

#endif

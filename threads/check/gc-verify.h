/* gc-verify: has the runtime check its roots around each collection. Between collections it keeps
 * bdwgc's mark bits valid, set on exactly the objects in use. So a root that points to an object
 * which the latest collection freed can be recognised. */
#ifndef THREADS_CHECK_GC_VERIFY_H
#define THREADS_CHECK_GC_VERIFY_H

#include <stdbool.h>
#include <stddef.h>

bool verify_is_on(void);

/* ---- Called under bdwgc's lock ---- */

/* Marks a newly allocated object as in use. */
void verify_admit_object(const void *object);

/* Marks the objects of a new batch as in use, and returns the batch, or NULL if none is left of it.
 * First it *quarantines* objects that the latest collection freed: it removes them from the batch,
 * up to a budget. If such an object were reused at once, a stale pointer to it would look valid
 * again. */
void **verify_admit_batch(void **batch);

/* As a collection starts, before bdwgc clears its marks: stops the threads, and has the embedder
 * check their roots for objects that earlier collections freed. It does nothing unless the mode has
 * been on since the previous collection. */
void verify_before_collection(void);

/* As a collection ends: has the embedder check the threads' roots for objects that this collection
 * freed. It stops the threads if they are running, and leaves them stopped. */
void verify_after_collection(void);

/* Counts so many faults, which have been logged, and traps if there is one and the mode says so. */
void verify_report(size_t count);

#endif

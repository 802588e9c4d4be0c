/* Marks more objects after bdwgc's own marking has ended. bdwgc has no function for that. Use it
 * under bdwgc's lock, before the sweep, and while no thread is suspended inside malloc (but see
 * marker_preallocate). */
#ifndef THREADS_HEAP_MARKER_H
#define THREADS_HEAP_MARKER_H

#include <stdbool.h>
#include <stddef.h>

/* To initialise a marker, zero it, and then set `on_marked` if that is wanted. */
typedef struct {
    void (*on_marked)(const void *object); /* called for each object that is newly marked */
    const void **unscanned;                /* a stack of marked objects, in malloc memory */
    size_t count, capacity;
    bool is_fixed;   /* the stack must not grow */
    bool overflowed; /* the stack could not grow, so some marked object has not been scanned */
} marker;

/* The object that `pointer` points into, if there is one and it is not marked; otherwise NULL. */
const void *unmarked_object(const void *pointer);

/* Whether `pointer` points into a marked object. Once the sweep has begun, that says whether the
 * object has survived. */
bool is_marked_object(const void *pointer);

/* Marks the object that `pointer` points into, if any, and leaves it for marker_drain to scan. */
void marker_add(marker *self, const void *pointer);

/* Marks everything that the added objects lead to, conservatively. */
void marker_drain(marker *self);

/* Marks everything that a marked object now leads to. `pointer` may point anywhere into it. */
void marker_scan(marker *self, const void *pointer);

/* Gives the marker a stack of that many entries, if it can, and keeps it from calling malloc until
 * marker_free. It may then be used while other threads are suspended. */
void marker_preallocate(marker *self, size_t capacity);

/* Marks everything that any marked object leads to. That takes as long as a collection. */
void marker_rescan(marker *self);

/* Frees the marker's stack. */
void marker_free(marker *self);

#endif

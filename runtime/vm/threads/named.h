/* The fields that threads, mutexes, condition variables and channels all begin with. */
#ifndef RUNTIME_VM_THREADS_NAMED_H
#define RUNTIME_VM_THREADS_NAMED_H

#include "runtime/value/heap.h"

typedef struct {
    object_header header;
    value name;
    value specific; /* SRFI 18's field for the user */
} named_object;

/* Allocates an object of `size` bytes that begins with a named_object. NULL, with a condition
 * stored, if the heap is full or `name` is FAILED. */
static inline void *make_named_object(context *cx, object_kind kind, size_t size, value name) {
    named_object *made = name != FAILED ? allocate_object(cx, kind, size) : NULL;
    if (made != NULL) {
        made->name = name;
        made->specific = FALSE_VALUE;
    }
    return made;
}

#endif

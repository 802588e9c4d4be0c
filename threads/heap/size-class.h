/* The sizes and kinds of the objects that come in batches. */
#ifndef THREADS_HEAP_SIZE_CLASS_H
#define THREADS_HEAP_SIZE_CLASS_H

#include "threads/base/record.h"

/* What the objects of a batch have in common. `index` is from 1 to SIZE_CLASSES - 1. */
typedef struct {
    bool scanned;
    size_t index;
} size_class;

/* The class for objects of that many bytes, which is at most FOSTER_LARGEST_LIGHT_OBJECT. */
size_class size_class_for(size_t size, bool scanned);

/* The size of the class's objects, in granules. */
size_t size_class_granules(size_class which);

/* The same size, in bytes. */
static inline size_t size_class_bytes(size_class which) {
    return size_class_granules(which) * FOSTER_GRANULE;
}

/* bdwgc's object kind for scanned objects, or for pointer-free ones. */
int bdwgc_kind(bool scanned);

/* Makes the kind for scanned objects. Call it outside, once, before the first allocation. */
void bdwgc_kind_prepare(void);

#endif

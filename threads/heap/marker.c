/* A depth-first marker, made of bdwgc's calls that read and set one object's mark. */
#include "threads/heap/marker.h"

#include "threads/os/bdwgc.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 };

const void *unmarked_object(const void *pointer) {
    const void *object = GC_base((void *)pointer);
    return object != NULL && !GC_is_marked(object) ? object : NULL;
}

/* The sweep frees each block that has no marked object, and GC_base is NULL for those. */
bool is_marked_object(const void *pointer) {
    const void *object = GC_base((void *)pointer);
    return object != NULL && GC_is_marked(object);
}

static bool resize(marker *self, size_t capacity) {
    const void **larger =
        (const void **)realloc((void *)self->unscanned, capacity * sizeof *larger);
    if (larger != NULL) {
        self->unscanned = larger;
        self->capacity = capacity;
    }
    return larger != NULL;
}

static bool grow(marker *self) {
    return !self->is_fixed &&
           resize(self, self->capacity == 0 ? FIRST_CAPACITY : self->capacity * 2);
}

void marker_preallocate(marker *self, size_t capacity) {
    resize(self, capacity);
    self->is_fixed = true;
}

void marker_add(marker *self, const void *pointer) {
    const void *object = unmarked_object(pointer);
    if (object == NULL) {
        return;
    }
    GC_set_mark_bit(object);
    if (self->on_marked != NULL) {
        self->on_marked(object);
    }
    if (self->count < self->capacity || grow(self)) {
        self->unscanned[self->count++] = object;
    } else {
        self->overflowed = true;
    }
}

/* Like bdwgc's own markers, this reads words that light code may be writing. Either value will do,
 * since the barrier logs the old one. */
__attribute__((no_sanitize("thread"))) static void scan(marker *self, const void *object) {
    size_t size;
    if (GC_get_kind_and_size(object, &size) != GC_I_PTRFREE) {
        /* From last to first, so that a list's element is scanned before its tail. */
        for (size_t i = size / sizeof(void *); i > 0; i--) {
            marker_add(self, ((void *const volatile *)object)[i - 1]);
        }
    }
}

static void empty_stack(marker *self) {
    while (self->count > 0) {
        scan(self, self->unscanned[--self->count]);
    }
}

static void GC_CALLBACK scan_again(void *object, size_t size __attribute__((unused)), void *self) {
    scan(self, object);
    empty_stack(self);
}

void marker_drain(marker *self) {
    empty_stack(self);
    while (self->overflowed) {
        self->overflowed = false;
        GC_enumerate_reachable_objects_inner(scan_again, self);
    }
}

void marker_scan(marker *self, const void *pointer) {
    scan(self, GC_base((void *)pointer));
    marker_drain(self);
}

void marker_rescan(marker *self) {
    self->overflowed = true;
    marker_drain(self);
}

void marker_free(marker *self) {
    free((void *)self->unscanned);
}

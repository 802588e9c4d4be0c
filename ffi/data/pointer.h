/* Pointers with bounds, and memory for C data in the collected heap. */
#ifndef FFI_DATA_POINTER_H
#define FFI_DATA_POINTER_H

#include "ffi/types/type.h"
#include "runtime/value/c-pointer.h"
#include "runtime/value/primitive.h"

/* Makes a pointer of that pointer type. Returns #f for a NULL address, and FAILED for a NULL
 * type. */
value make_c_pointer(context *cx, const c_type *type, void *address, c_extent extent);

/* A pointer to `count` zeroed elements in the collected heap. */
value c_allocate_aligned(context *cx, const c_type *element, size_t count, size_t alignment);

static inline value c_allocate(context *cx, const c_type *element, size_t count) {
    return c_allocate_aligned(cx, element, count, c_alignment(element));
}

/* Zeroed memory that keeps alive what it points to, even if C moves those pointers about during a
 * collection. NULL, with a condition stored, on failure. */
void *c_allocate_lent(context *cx, size_t size);

/* Whether the `size` bytes at `address` are within the extent. If not, a condition is stored. */
bool c_require_within(context *cx, const c_extent *extent, const char *address, size_t size);

#endif

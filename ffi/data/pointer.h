/* C data as Scheme sees it. There is one kind of object: a typed pointer, which is never null,
 * since NULL is #f. A struct or an array is reached through a pointer to it. */
#ifndef FFI_DATA_POINTER_H
#define FFI_DATA_POINTER_H

#include "ffi/types/type.h"
#include "runtime/value/primitive.h"

typedef enum {
    MEMORY_FOREIGN,
    MEMORY_BYTES,  /* in the collected heap */
    MEMORY_SCANNED /* in the collected heap, and keeps alive what it points to */
} memory_kind;

/* The bytes that a pointer may reach. `low` is NULL if they are not known. For collected memory,
 * `low` is what keeps the memory alive, even when the pointer is past its end. */
typedef struct {
    char *low, *high;
    memory_kind kind;
} c_extent;

#define UNKNOWN_EXTENT ((c_extent){NULL, NULL, MEMORY_FOREIGN})

typedef struct {
    object_header header;
    value label;
    const c_type *type; /* a pointer type */
    char *address;
    c_extent extent;
} c_pointer;

static inline bool is_c_pointer(value v) {
    return is_kind(v, KIND_C_DATA);
}

static inline const c_pointer *as_c_pointer(value v) {
    return object_of(v);
}

/* Makes a pointer of that pointer type. Returns #f for a NULL address, and FAILED for a NULL
 * type. */
value make_c_pointer(context *cx, const c_type *type, void *address, c_extent extent);

/* A pointer to `count` zeroed elements in the collected heap. */
value c_allocate(context *cx, const c_type *element, size_t count);

/* Zeroed memory that keeps alive what it points to, even if C moves those pointers about during a
 * collection. NULL, with a condition stored, on failure. */
void *c_allocate_lent(context *cx, size_t size);

/* Whether the `size` bytes at `address` are within the extent. If not, a condition is stored. */
bool c_require_within(context *cx, const c_extent *extent, const char *address, size_t size);

#endif

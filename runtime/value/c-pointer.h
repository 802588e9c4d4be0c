/* C data as Scheme sees it. There is one kind of object: a typed pointer, which is never null,
 * since NULL is #f. A struct or an array is reached through a pointer to it.
 *
 * The runtime knows this object because machine code makes and checks it. What a type means is the
 * business of ffi/. */
#ifndef RUNTIME_VALUE_C_POINTER_H
#define RUNTIME_VALUE_C_POINTER_H

#include "runtime/value/heap.h"

typedef struct c_type c_type;

typedef enum {
    MEMORY_FOREIGN,
    MEMORY_BYTES,  /* in the collected heap */
    MEMORY_SCANNED /* in the collected heap, and keeps alive what it points to */
} memory_kind;

/* The bytes that a pointer may reach. If they are not known, that is all of memory, and `low` is
 * NULL. For collected memory, `low` is what keeps the memory alive, even when the pointer is past
 * its end. */
typedef struct {
    char *low, *high;
    memory_kind kind;
} c_extent;

#define UNKNOWN_EXTENT ((c_extent){NULL, (char *)UINTPTR_MAX, MEMORY_FOREIGN})

/* A pointer never changes. */
typedef struct {
    object_header header;
    value label;
    const c_type *type; /* a pointer type */
    char *address;
    c_extent extent;

    /* A fixnum: at least this many elements, from the address on, lie within the extent. It lets
     * machine code check most indexes with one comparison. */
    value safe_count;
} c_pointer;

/* For an unknown extent. It is small enough that an index below it, times an element's size, cannot
 * overflow in machine code. */
#define UNBOUNDED_COUNT make_fixnum(INT32_MAX / 4)

static inline bool is_c_pointer(value v) {
    return is_kind(v, KIND_C_DATA);
}

static inline const c_pointer *as_c_pointer(value v) {
    return object_of(v);
}

/* A new pointer of that pointer type, with an unknown extent; or NULL. The address is not NULL. */
c_pointer *allocate_c_pointer(context *cx, const c_type *type, void *address);

#endif

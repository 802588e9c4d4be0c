/* The layout of a bytevector, for strings too, which lie below the functions of vector.h. */
#ifndef RUNTIME_VALUE_BYTEVECTOR_H
#define RUNTIME_VALUE_BYTEVECTOR_H

#include "runtime/value/heap.h"

/* A NUL always follows the bytes. */
typedef struct {
    object_header header;
    size_t length;
    _Alignas(FOSTER_GRANULE) uint8_t bytes[]; /* C code may be handed these as any type */
} bytevector;

static inline bool is_bytevector(value v) {
    return is_kind(v, KIND_BYTEVECTOR);
}

static inline bytevector *as_bytevector(value v) {
    return object_of(v);
}

#endif

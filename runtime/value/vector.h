/* Vectors, bytevectors, and the vector that carries multiple values. */
#ifndef RUNTIME_VALUE_VECTOR_H
#define RUNTIME_VALUE_VECTOR_H

#include "runtime/value/bytevector.h"

typedef struct {
    object_header header;
    size_t length;
    value items[];
} vector;

static inline bool is_vector(value v) {
    return is_kind(v, KIND_VECTOR);
}

static inline vector *as_vector(value v) {
    return object_of(v);
}

static inline size_t vector_length(value v) {
    return as_vector(v)->length;
}

static inline value vector_ref(value v, size_t index) {
    return slot_get(&as_vector(v)->items[index]);
}

static inline void vector_set(value v, size_t index, value item) {
    slot_set(&as_vector(v)->items[index], item);
}

value make_vector(context *cx, size_t length, value fill);
value vector_from_array(context *cx, const value *items, size_t count);

/* Fails unless `list` is a proper list. */
value vector_from_list(context *cx, value list);
value list_from_vector(context *cx, value v, size_t start, size_t end);

/* One value stands for itself. Any other number of them is an object laid out as a vector. */
value make_values(context *cx, const value *items, size_t count);

static inline bool is_values(value v) {
    return is_kind(v, KIND_VALUES);
}

/* A copy of `bytes`, or zeroes if that is NULL. */
value make_bytevector(context *cx, const void *bytes, size_t length);

#endif

/* The objects that wrap a host's pointers, as the printer, equal? and hashing see them. */
#ifndef RUNTIME_VALUE_HOST_OBJECT_H
#define RUNTIME_VALUE_HOST_OBJECT_H

#include "runtime/value/context.h"
#include "runtime/value/object.h"

/* The hooks, from ffi/, that ask the host about an object of one of its types. Light code may call
 * them. Each may run host code as call_procedure does, so the caller must own no lock, and must not
 * be holding other threads. */
typedef struct {
    /* A string to show after the type's name, #f for none, or FAILED. */
    value (*describe)(context *cx, value object);
    /* #t, #f or FAILED. `other` may be any value. */
    value (*is_equal)(context *cx, value object, value other);
    /* False, with a condition stored, on failure. */
    bool (*hash)(context *cx, value object, uint32_t *hash);
} host_object_hooks;

typedef struct {
    object_header header;
    value name;                     /* a symbol: its tag, or its type's name */
    const host_object_hooks *hooks; /* NULL if it has only a tag */
} host_object;

static inline const host_object *as_host_object(value v) {
    return object_of(v);
}

static inline bool has_host_type(value v) {
    return is_kind(v, KIND_HOST_OBJECT) && as_host_object(v)->hooks != NULL;
}

#endif

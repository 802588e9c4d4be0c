/* The kinds of heap object, and the header that tells them apart. */
#ifndef RUNTIME_VALUE_OBJECT_H
#define RUNTIME_VALUE_OBJECT_H

#include "runtime/value/value.h"

/* Each kind, with the name that it prints under. A LABELLED object's first field is a value that
 * is displayed after that name, unless it is #f: #<procedure car>.
 * KIND_INTERNAL is for the runtime's own structs, which a root refers to and no program sees. */
#define KINDS(X)                                               \
    X(KIND_RECORD, "record", PLAIN)                            \
    X(KIND_VECTOR, "vector", PLAIN)                            \
    X(KIND_STRING, "string", PLAIN)                            \
    X(KIND_BYTEVECTOR, "bytevector", PLAIN)                    \
    X(KIND_SYMBOL, "symbol", LABELLED)                         \
    X(KIND_FLONUM, "flonum", PLAIN)                            \
    X(KIND_BIGNUM, "bignum", PLAIN)                            \
    X(KIND_RATIO, "ratio", PLAIN)                              \
    X(KIND_COMPLEX, "complex", PLAIN)                          \
    X(KIND_VALUES, "values", PLAIN)                            \
    X(KIND_RECORD_TYPE, "record-type", LABELLED)               \
    X(KIND_CONDITION, "condition", LABELLED)                   \
    X(KIND_TABLE, "hash-table", PLAIN)                         \
    X(KIND_PORT, "port", LABELLED)                             \
    X(KIND_SOURCE_MAP, "source-map", PLAIN)                    \
    X(KIND_CELL, "cell", LABELLED)                             \
    X(KIND_NODE, "node", PLAIN)                                \
    X(KIND_CODE, "code", LABELLED)                             \
    X(KIND_ALIAS, "identifier", LABELLED)                      \
    X(KIND_MACRO, "macro", LABELLED)                           \
    X(KIND_SCOPE, "scope", PLAIN)                              \
    X(KIND_ENVIRONMENT, "environment", LABELLED)               \
    X(KIND_SANDBOX, "sandbox", PLAIN)                          \
    X(KIND_LIBRARY, "library", LABELLED)                       \
    X(KIND_C_TYPE, "c-type", LABELLED)                         \
    X(KIND_C_SCOPE, "c-scope", PLAIN)                          \
    X(KIND_C_DATA, "c-data", LABELLED)                         \
    X(KIND_C_LIBRARY, "c-library", LABELLED)                   \
    X(KIND_CALLBACK, "callback", LABELLED)                     \
    X(KIND_HOST_OBJECT, "host-object", LABELLED)               \
    X(KIND_THREAD, "thread", LABELLED)                         \
    X(KIND_MUTEX, "mutex", LABELLED)                           \
    X(KIND_CONDITION_VARIABLE, "condition-variable", LABELLED) \
    X(KIND_CHANNEL, "channel", LABELLED)                       \
    X(KIND_ATOMIC_BOX, "atomic-box", PLAIN)                    \
    X(KIND_WEAK, "weak-reference", PLAIN)                      \
    X(KIND_WEAK_ENTRY, "weak-entry", PLAIN)                    \
    X(KIND_INTERNAL, "internal", PLAIN)                        \
    X(KIND_DEAD, "dead", LABELLED)                             \
    X(KIND_PRIMITIVE, "procedure", LABELLED)                   \
    X(KIND_RECORD_PROCEDURE, "procedure", LABELLED)            \
    X(KIND_NATIVE, "procedure", LABELLED)                      \
    X(KIND_PARAMETER, "parameter", PLAIN)                      \
    X(KIND_CONTINUATION, "continuation", PLAIN)

#define KIND_ENUMERATOR(kind, name, form) kind,
typedef enum { KINDS(KIND_ENUMERATOR) KIND_COUNT } object_kind;
#undef KIND_ENUMERATOR

/* The kinds from this one on can be called. */
#define FIRST_PROCEDURE_KIND KIND_PRIMITIVE

typedef struct {
    const char *name;
    bool labelled;
} kind_descriptor;

extern const kind_descriptor kind_descriptors[KIND_COUNT];

/* A record's header is its type, a tagged value and so odd. Any other header is even: the kind in
 * the low byte, and flags above it. */
typedef uintptr_t object_header;

enum { HEADER_IMMUTABLE = 1 << 8 };

static inline object_header header_for(object_kind kind) {
    return (object_header)kind << 1;
}

static inline bool is_object(value v) {
    return has_tag(v, TAG_OBJECT);
}

static inline void *object_of(value v) {
    return untag_pointer(v, TAG_OBJECT);
}

/* FAILED for NULL, so that a failed allocation passes through. */
static inline value object_value(const void *object) {
    return object != NULL ? tag_pointer(object, TAG_OBJECT) : FAILED;
}

static inline object_header header_of(value object) {
    return *(const object_header *)object_of(object);
}

static inline object_kind kind_of(value object) {
    const object_header header = header_of(object);
    return (header & 1) != 0 ? KIND_RECORD : (object_kind)((header & 0xff) >> 1);
}

/* For any kind but KIND_RECORD. */
static inline bool is_kind(value v, object_kind kind) {
    return is_object(v) && (header_of(v) & 0xff) == header_for(kind);
}

/* Whether `v` is of that kind and no literal constant. */
static inline bool is_mutable(value v, object_kind kind) {
    return is_object(v) && header_of(v) == header_for(kind);
}

/* Only for an object that no other thread has seen yet. */
static inline void freeze(value object) {
    *(object_header *)object_of(object) |= HEADER_IMMUTABLE;
}

static inline bool is_closure(value v) {
    return has_tag(v, TAG_CLOSURE);
}

static inline bool is_procedure(value v) {
    return is_closure(v) || (is_object(v) && kind_of(v) >= FIRST_PROCEDURE_KIND);
}

#endif

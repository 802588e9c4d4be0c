/* What the compiler knows of a value's type. It is carried forward, so that a check is made once.
 */
#ifndef RUNTIME_NATIVE_STATE_KNOWLEDGE_H
#define RUNTIME_NATIVE_STATE_KNOWLEDGE_H

#include "runtime/value/object.h"

/* No value has two of these types. */
typedef enum {
    TYPE_UNKNOWN,
    TYPE_FIXNUM,
    TYPE_FLONUM,
    TYPE_CHARACTER,
    TYPE_PAIR,
    TYPE_CLOSURE,
    TYPE_RECORD,
    TYPE_VECTOR,
    TYPE_STRING,
    TYPE_BYTEVECTOR,
    TYPE_SYMBOL,
    TYPE_VALUES,
    TYPE_C_POINTER,
    TYPE_COUNT
} known_type;

/* All zeroes is knowing nothing. */
typedef struct {
    known_type type;
    bool is_mutable; /* it is known not to be a literal constant */
    value shape;     /* a record's type; a closure's code object or a pointer's C type, or NULL */
} knowledge;

static inline knowledge of_type(known_type type) {
    return (knowledge){.type = type};
}

static inline knowledge mutable_of_type(known_type type) {
    return (knowledge){.type = type, .is_mutable = true};
}

static inline knowledge of_shape(known_type type, value shape) {
    return (knowledge){.type = type, .shape = shape};
}

static inline bool is_numeric(knowledge known) {
    return known.type == TYPE_FIXNUM || known.type == TYPE_FLONUM;
}

/* The kind in the header of an object of that type, which must be TYPE_VECTOR or a later one. */
object_kind kind_of_type(known_type type);

knowledge knowledge_of_constant(value constant);

/* Whether every value that `known` describes is one that `wanted` does; and whether none is. */
bool implies(knowledge known, knowledge wanted);
bool contradicts(knowledge known, knowledge wanted);

/* What holds if either of the two does; and what holds if both do, which must be possible. */
knowledge either_of(knowledge a, knowledge b);
knowledge both_of(knowledge a, knowledge b);

#endif

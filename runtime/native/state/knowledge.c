/* The lattice of what is known of a value. */
#include "runtime/native/state/knowledge.h"

#include "runtime/bytecode/code.h"
#include "runtime/value/flonum.h"
#include "runtime/value/pair.h"
#include "runtime/value/record.h"

object_kind kind_of_type(known_type type) {
    static const object_kind kinds[TYPE_COUNT] = {
        [TYPE_VECTOR] = KIND_VECTOR,         [TYPE_STRING] = KIND_STRING,
        [TYPE_BYTEVECTOR] = KIND_BYTEVECTOR, [TYPE_SYMBOL] = KIND_SYMBOL,
        [TYPE_VALUES] = KIND_VALUES,         [TYPE_C_POINTER] = KIND_C_DATA};
    return kinds[type];
}

knowledge knowledge_of_constant(value constant) {
    if (is_closure(constant)) {
        return of_shape(TYPE_CLOSURE, object_value(as_closure(constant)->code));
    }
    if (is_record(constant)) {
        return of_shape(TYPE_RECORD, as_record(constant)->type);
    }
    for (known_type type = TYPE_VECTOR; type < TYPE_COUNT; type++) {
        if (is_kind(constant, kind_of_type(type))) {
            return of_type(type);
        }
    }
    return of_type(is_fixnum(constant)      ? TYPE_FIXNUM
                   : is_flonum(constant)    ? TYPE_FLONUM
                   : is_character(constant) ? TYPE_CHARACTER
                   : is_pair(constant)      ? TYPE_PAIR
                                            : TYPE_UNKNOWN);
}

bool implies(knowledge known, knowledge wanted) {
    return wanted.type == TYPE_UNKNOWN ||
           (known.type == wanted.type && (known.is_mutable || !wanted.is_mutable) &&
            (wanted.shape == NULL || known.shape == wanted.shape));
}

bool contradicts(knowledge known, knowledge wanted) {
    return known.type != TYPE_UNKNOWN && wanted.type != TYPE_UNKNOWN &&
           (known.type != wanted.type ||
            (known.shape != NULL && wanted.shape != NULL && known.shape != wanted.shape));
}

/* A record is known only together with its type. */
knowledge either_of(knowledge a, knowledge b) {
    if (a.type != b.type || (a.type == TYPE_RECORD && a.shape != b.shape)) {
        return of_type(TYPE_UNKNOWN);
    }
    return (knowledge){a.type, a.is_mutable && b.is_mutable, a.shape == b.shape ? a.shape : NULL};
}

knowledge both_of(knowledge a, knowledge b) {
    return (knowledge){a.type != TYPE_UNKNOWN ? a.type : b.type, a.is_mutable || b.is_mutable,
                       a.shape != NULL ? a.shape : b.shape};
}

/* Records, their types, and the procedures that define-record-type makes. */
#ifndef RUNTIME_VALUE_RECORD_H
#define RUNTIME_VALUE_RECORD_H

#include "runtime/value/vector.h"

typedef struct {
    object_header header;
    value name;   /* a symbol */
    value fields; /* a vector of symbols */
} record_type;

typedef struct {
    value type; /* serves as the header */
    value fields[];
} record;

typedef enum { RECORD_CONSTRUCTOR, RECORD_PREDICATE, RECORD_ACCESSOR, RECORD_MODIFIER } record_role;

/* The VM runs these itself, with no frame. */
typedef struct {
    object_header header;
    value name;
    value type;
    record_role role;
    uint32_t arity;
    uint32_t indexes[]; /* the field of an accessor or a modifier; a constructor's, by argument */
} record_procedure;

static inline bool is_record(value v) {
    return is_object(v) && kind_of(v) == KIND_RECORD;
}

static inline bool is_record_of(value v, value type) {
    return is_object(v) && header_of(v) == bits_of(type);
}

static inline record *as_record(value v) {
    return object_of(v);
}

static inline const record_type *as_record_type(value v) {
    return object_of(v);
}

/* Fields that the constructor does not take are #f. */
static inline value construct_record(context *cx, const record_procedure *constructor,
                                     const value *args) {
    const size_t count = vector_length(as_record_type(constructor->type)->fields);
    record *made = allocate(cx, sizeof(record) + count * sizeof(value));
    if (UNLIKELY(made == NULL)) {
        return FAILED;
    }
    made->type = constructor->type;
    for (size_t i = 0; UNLIKELY(constructor->arity != count) && i < count; i++) {
        made->fields[i] = FALSE_VALUE;
    }
    for (size_t i = 0; i < constructor->arity; i++) {
        made->fields[constructor->indexes[i]] = args[i];
    }
    return object_value(made);
}

/* Calls a record's constructor, predicate, accessor or modifier. ABSENT if the arguments are wrong
 * in number or type. Only a constructor allocates, and so may give FAILED. */
static inline value call_record_procedure(context *cx, const record_procedure *self,
                                          const value *args, size_t count) {
    if (UNLIKELY(count != self->arity)) {
        return ABSENT;
    }
    if (self->role == RECORD_CONSTRUCTOR) {
        return construct_record(cx, self, args);
    }
    const bool suits = is_record_of(args[0], self->type);
    if (self->role == RECORD_PREDICATE) {
        return make_boolean(suits);
    }
    if (UNLIKELY(!suits)) {
        return ABSENT;
    }
    value *field = &as_record(args[0])->fields[self->indexes[0]];
    if (self->role == RECORD_ACCESSOR) {
        return slot_get(field);
    }
    slot_set(field, args[1]);
    return UNSPECIFIED;
}

#endif

/* Makes record types and their procedures, for define-record-type; and opens records for match. */
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/record.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"
#include "runtime/value/work.h"

static bool is_record_type(value v) {
    return is_kind(v, KIND_RECORD_TYPE);
}

LIGHT_PRIMITIVE(make_record_type, "(%make-record-type name fields)",
                "Returns a new record type, whose fields are named by a vector of symbols.") {
    EXPECT(is_symbol, args[0], "a symbol");
    EXPECT(is_vector, args[1], "a vector");
    record_type *type = allocate_object(cx, KIND_RECORD_TYPE, sizeof(record_type));
    if (type != NULL) {
        type->name = args[0];
        type->fields = args[1];
    }
    return object_value(type);
}

static size_t field_count(value type) {
    return vector_length(as_record_type(type)->fields);
}

/* `args` are the type and the name. The procedure is for the given indexes of fields, or if those
 * are NULL for the first `index_count`. */
static value make_record_procedure(context *cx, const value *args, record_role role, size_t arity,
                                   const value *indexes, size_t index_count) {
    EXPECT(is_record_type, args[0], "a record type");
    EXPECT(is_symbol, args[1], "a symbol");
    record_procedure *made =
        allocate_object(cx, KIND_RECORD_PROCEDURE,
                        array_size(sizeof(record_procedure), index_count, sizeof(uint32_t)));
    if (made == NULL) {
        return FAILED;
    }
    made->type = args[0];
    made->name = args[1];
    made->role = role;
    made->arity = (uint32_t)arity;
    for (size_t i = 0; i < index_count; i++) {
        size_t index = i;
        if (!count_step(cx, i) ||
            (indexes != NULL && !index_argument(cx, indexes[i], field_count(args[0]), &index))) {
            return FAILED;
        }
        made->indexes[i] = (uint32_t)index;
    }
    return object_value(made);
}

LIGHT_PRIMITIVE(
    record_constructor, "(%record-constructor type name [indexes])",
    "Returns a constructor that takes the fields with a vector of indexes, or all of them.") {
    EXPECT(is_record_type, args[0], "a record type");
    if (count == 2) {
        const size_t arity = field_count(args[0]);
        return make_record_procedure(cx, args, RECORD_CONSTRUCTOR, arity, NULL, arity);
    }
    EXPECT(is_vector, args[2], "a vector");
    const vector *indexes = as_vector(args[2]);
    return make_record_procedure(cx, args, RECORD_CONSTRUCTOR, indexes->length, indexes->items,
                                 indexes->length);
}

LIGHT_PRIMITIVE(record_predicate, "(%record-predicate type name)",
                "Returns a procedure that tells records of the type from all else.") {
    return make_record_procedure(cx, args, RECORD_PREDICATE, 1, NULL, 0);
}

LIGHT_PRIMITIVE(record_accessor, "(%record-accessor type name index)",
                "Returns a procedure that reads a field.") {
    return make_record_procedure(cx, args, RECORD_ACCESSOR, 1, &args[2], 1);
}

LIGHT_PRIMITIVE(record_modifier, "(%record-modifier type name index)",
                "Returns a procedure that sets a field.") {
    return make_record_procedure(cx, args, RECORD_MODIFIER, 2, &args[2], 1);
}

/* A constructor stands for the type whose name it has taken. No other procedure does, or it would
 * open a record to code that was given only that procedure. */
static value type_named_by(value v) {
    const record_procedure *procedure = is_kind(v, KIND_RECORD_PROCEDURE) ? object_of(v) : NULL;
    return procedure != NULL && procedure->role == RECORD_CONSTRUCTOR &&
                   procedure->name == as_record_type(procedure->type)->name
               ? procedure->type
               : v;
}

LIGHT_PRIMITIVE(is_record_of, "(%record-of? obj type)", "Whether obj is a record of the type.") {
    const value type = type_named_by(args[1]);
    EXPECT(is_record_type, type, "a record type");
    return make_boolean(is_record_of(args[0], type));
}

/* It checks the type again, since a macro in the pattern may have changed what match is holding. */
LIGHT_PRIMITIVE(record_field, "(%record-field record type field [obj])",
                "Reads the field with that index or name, or stores obj in it.") {
    const value type = type_named_by(args[1]);
    if (!is_record_type(type) || !is_record_of(args[0], type)) {
        return wrong_type(cx, "a record of the pattern's type", args[0]);
    }
    const value names = as_record_type(type)->fields;
    size_t index = is_fixnum(args[2]) ? (size_t)fixnum_of(args[2]) : 0;
    while (is_symbol(args[2]) && index < vector_length(names) &&
           vector_ref(names, index) != args[2]) {
        index++;
    }
    if (index >= vector_length(names)) {
        return fail(cx, ERROR_RANGE, LIST(cx, args[2]), "the record has no field");
    }
    value *field = &as_record(args[0])->fields[index];
    if (count == 3) {
        return slot_get(field);
    }
    slot_set(field, args[3]);
    return UNSPECIFIED;
}

/* Reads and changes a record's fields for the host, by their names. */
#include "ffi/embed/request.h"
#include "runtime/value/pair.h"
#include "runtime/value/record.h"
#include "runtime/value/work.h"

typedef struct {
    foster_ref object;
    const char *field;
    foster_ref item;
} field_order;

/* The field's slot; or NULL, with a condition stored. */
static value *given_field(context *cx, request *self, const field_order *order) {
    const value found = given_value_that(cx, self, order->object, "object", is_record, "a record");
    const value name = found != FAILED ? given_symbol(cx, self, order->field, "field") : FAILED;
    if (name == FAILED) {
        return NULL;
    }
    const record_type *type = as_record_type(as_record(found)->type);
    for (size_t i = 0; i < vector_length(type->fields); i++) {
        if (vector_ref(type->fields, i) == name) {
            return &as_record(found)->fields[i];
        }
        if (!count_step(cx, i)) {
            return NULL;
        }
    }
    refuse(self, FOSTER_NOT_FOUND,
           fail(cx, ERROR_RANGE, LIST(cx, name, found), "no such field in the record:"));
    return NULL;
}

static value get_field(context *cx, request *self, void *data) {
    const value *slot = given_field(cx, self, data);
    return slot != NULL ? slot_get(slot) : FAILED;
}

foster_status foster_record_get(foster_ref object, const char *field, foster_ref *out) {
    field_order order = {object, field, FOSTER_NONE};
    return request_make(REQUEST(get_field, &order), out);
}

static value set_field(context *cx, request *self, void *data) {
    const field_order *order = data;
    value *slot = given_field(cx, self, order);
    const value item = slot != NULL ? given_value(cx, self, order->item, "item") : FAILED;
    if (slot == NULL || item == FAILED) {
        return FAILED;
    }
    slot_set(slot, item);
    return UNSPECIFIED;
}

foster_status foster_record_set(foster_ref object, const char *field, foster_ref item) {
    field_order order = {object, field, item};
    return request_run(REQUEST(set_field, &order), NULL);
}

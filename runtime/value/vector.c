/* Makes vectors, bytevectors and multiple values. */
#include "runtime/value/vector.h"

#include "runtime/value/condition.h"
#include "runtime/value/pair.h"
#include "runtime/value/work.h"

static vector *allocate_vector(context *cx, object_kind kind, size_t length) {
    vector *made = allocate_object(cx, kind, array_size(sizeof(vector), length, sizeof(value)));
    if (made != NULL) {
        made->length = length;
    }
    return made;
}

static value copy_items(context *cx, object_kind kind, const value *items, size_t count) {
    vector *made = allocate_vector(cx, kind, count);
    for (size_t i = 0; made != NULL && i < count; i++) {
        made->items[i] = slot_get(&items[i]);
        if (made->items[i] == FAILED || !count_step(cx, i)) {
            return FAILED;
        }
    }
    return object_value(made);
}

value make_vector(context *cx, size_t length, value fill) {
    vector *made = fill == FAILED ? NULL : allocate_vector(cx, KIND_VECTOR, length);
    slices each = slices_of(made != NULL && fill != make_fixnum(0) ? length : 0);
    while (next_slice(cx, &each)) {
        for (size_t i = each.start; i < each.end; i++) {
            made->items[i] = fill;
        }
    }
    return each.interrupted ? FAILED : object_value(made);
}

value vector_from_array(context *cx, const value *items, size_t count) {
    return copy_items(cx, KIND_VECTOR, items, count);
}

value vector_from_list(context *cx, value list) {
    if (list == FAILED) {
        return FAILED;
    }
    const intptr_t length = measure_list(cx, list);
    if (length < 0) {
        return length == LIST_INTERRUPTED ? FAILED : wrong_type(cx, "a list", list);
    }
    vector *made = allocate_vector(cx, KIND_VECTOR, (size_t)length);
    for (size_t i = 0; made != NULL && i < (size_t)length && is_pair(list); i++, list = cdr(list)) {
        made->items[i] = car(list);
        if (!count_step(cx, i)) {
            return FAILED;
        }
    }
    return object_value(made);
}

value list_from_vector(context *cx, value v, size_t start, size_t end) {
    value list = NIL;
    while (end > start && list != FAILED) {
        end--;
        list = count_step(cx, end - start) ? make_pair(cx, vector_ref(v, end), list) : FAILED;
    }
    return list;
}

value make_values(context *cx, const value *items, size_t count) {
    return count == 1 ? items[0] : copy_items(cx, KIND_VALUES, items, count);
}

value make_bytevector(context *cx, const void *bytes, size_t length) {
    /* The spare byte keeps a pointer to the end of the bytes inside the object. */
    bytevector *made =
        allocate_byte_object(cx, KIND_BYTEVECTOR, array_size(sizeof(bytevector) + 1, length, 1));
    if (made == NULL) {
        return FAILED;
    }
    made->length = length;
    made->bytes[length] = 0;
    const bool whole = bytes != NULL ? move_bytes(cx, made->bytes, bytes, length)
                                     : fill_bytes(cx, made->bytes, 0, length);
    return whole ? object_value(made) : FAILED;
}

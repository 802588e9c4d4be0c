/* Conditions for the host: the one behind a failure, its parts, and new ones to raise. */
#include "ffi/embed/request.h"
#include "runtime/text/print.h"
#include "runtime/value/vector.h"

#include <stdlib.h>

/* This function does not use request_run, which would replace the very status that it asks
 * about. */
foster_status foster_last_condition(foster_ref *out) {
    if (out == NULL) {
        return FOSTER_INVALID_ARGUMENT;
    }
    *out = FOSTER_NONE;
    if (thread_status == FOSTER_OK || status_latest_failure().raised_in == 0) {
        return FOSTER_NOT_FOUND;
    }
    context *cx;
    foster_status status = host_enter(&cx, __builtin_frame_address(0), ENTRY_CALL);
    if (status != FOSTER_OK) {
        return status;
    }
    if (status_latest_raised(cx) == ABSENT) {
        status = FOSTER_NOT_FOUND; /* it was raised in an earlier world */
    } else {
        *out =
            reference_make_from(cx, status_latest_raised(cx), thread_values_of(cx)->last_sandbox);
        status = *out != FOSTER_NONE ? FOSTER_OK : FOSTER_OUT_OF_MEMORY;
    }
    host_leave(cx);
    return status;
}

/* Appends a part as it displays, or nothing for #f, and then a NUL. */
static bool append_part(context *cx, byte_buffer *texts, value part, size_t *offset) {
    *offset = texts->size;
    return (part == FALSE_VALUE || print_value(cx, texts, part, PRINT_DISPLAY, SIZE_MAX)) &&
           buffer_append(cx, texts, "", 1);
}

typedef struct {
    foster_ref object;
    foster_condition **out;
} inspection;

static value inspect(context *cx, request *self, void *data) {
    const inspection *order = data;
    const value found =
        given_value_that(cx, self, order->object, "object", is_condition, "a condition");
    if (found == FAILED) {
        return FAILED;
    }
    const condition *parts = as_condition(found);
    const position where = parts->position;

    /* The struct and its strings are one block. */
    byte_buffer block = {0};
    size_t message, who, file;
    if (buffer_extend(cx, &block, sizeof(foster_condition)) == NULL ||
        !append_part(cx, &block, parts->message, &message) ||
        !append_part(cx, &block, slot_get(&parts->who), &who) ||
        !append_part(cx, &block, where.file, &file)) {
        return FAILED;
    }
    char *copy = copy_for_host(cx, block.bytes, block.size);
    if (copy == NULL) {
        return FAILED;
    }
    const foster_ref irritants = reference_make(cx, parts->irritants);
    if (irritants == FOSTER_NONE) {
        free(copy);
        return FAILED;
    }
    *order->out = (void *)copy;
    **order->out = (foster_condition){.kind = error_kind_name(parts->kind),
                                      .message = copy + message,
                                      .who = copy + who,
                                      .file = copy + file,
                                      .line = where.line,
                                      .column = where.column,
                                      .irritants = irritants};
    return found;
}

foster_status foster_to_condition(foster_ref object, foster_condition **out) {
    inspection order = {object, out};
    return request_fill(REQUEST(inspect, &order), (void *)out, sizeof(foster_condition *));
}

typedef struct {
    const char *message;
    const foster_ref *irritants;
    size_t count;
} complaint;

static value complain(context *cx, request *self, void *data) {
    const complaint *words = data;
    if (!given(cx, self, words->message != NULL, "message")) {
        return FAILED;
    }
    const value items = given_values(cx, self, words->irritants, words->count, "irritants");
    const value irritants = items != FAILED ? list_from_vector(cx, items, 0, words->count) : FAILED;
    return irritants != FAILED ? fail(cx, ERROR_GENERAL, irritants, "%s", words->message) : FAILED;
}

foster_status foster_error(const char *message, const foster_ref *irritants, size_t count) {
    complaint words = {message, irritants, count};
    return request_run(REQUEST(complain, &words), NULL);
}

/* The condition of a refused call has not been raised in Scheme yet. Refusing with it again keeps
 * it so, and it then gets the name of the host procedure that passes it on. */
static value raise_object(context *cx, request *self, void *data) {
    const value raised = given_value(cx, self, *(const foster_ref *)data, "object");
    const bool is_fresh = is_condition(raised) && !is_true(slot_get(&as_condition(raised)->trace));
    return is_fresh ? refuse(self, FOSTER_RAISED, fail_with(cx, raised)) : fail_with(cx, raised);
}

foster_status foster_raise(foster_ref object) {
    return request_run(REQUEST(raise_object, &object), NULL);
}

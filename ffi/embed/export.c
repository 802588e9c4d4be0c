/* foster_export, which adds a variable to a library that the host provides. */
#include "ffi/embed/export.h"

#include "ffi/embed/procedure.h"
#include "ffi/embed/request.h"
#include "runtime/compile/host-library.h"
#include "runtime/compile/library.h"
#include "runtime/text/print.h"
#include "runtime/text/source.h"
#include "runtime/value/cell.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"

#include <string.h>

static value given_library(context *cx, request *self, const char *text) {
    const value whole = given_string(cx, self, text, "library");
    if (whole == FAILED) {
        return FAILED;
    }
    const value forms = read_source(cx, text, strlen(text), FALSE_VALUE, false, FALSE_VALUE);
    if (forms == FAILED && !is_error_of_kind(cx->condition, ERROR_READ)) {
        return FAILED;
    }
    const value which = is_pair(forms) && cdr(forms) == NIL
                            ? host_library_named(cx, car(forms))
                            : wrong_type(cx, "a library name, such as (host api)", whole);
    return refuse(self, FOSTER_INVALID_ARGUMENT, which);
}

typedef struct {
    const char *library, *name;
    foster_ref object;
} export_order;

static value add_export(context *cx, request *self, void *data) {
    const export_order *order = data;
    const value which = given_library(cx, self, order->library);
    const value name = which != FAILED ? given_symbol(cx, self, order->name, "name") : FAILED;
    const value object = name != FAILED ? given_value(cx, self, order->object, "object") : FAILED;
    if (object == FAILED) {
        return FAILED;
    }
    const value variable = check_host_library(cx, which) ? host_variable(cx, which, name) : FAILED;
    const bool exported = variable != FAILED &&
                          host_library_export(cx, which, name, note_export(cx, variable, object));
    return refuse(self, FOSTER_CONFLICT, done_if(exported));
}

foster_status foster_export(const char *library_name, const char *name, foster_ref object) {
    export_order order = {library_name, name, object};
    return request_run(REQUEST(add_export, &order), NULL);
}

value explain_missing_export(context *cx, value variable) {
    const value which = host_library_of(cx, slot_get(&as_cell(variable)->home));
    if (!is_true(which)) {
        return FALSE_VALUE;
    }
    byte_buffer text = {0};
    return buffer_format(cx, &text, "the host has not exported it from ") &&
                   print_value(cx, &text, as_library(which)->name, PRINT_WRITE, SIZE_MAX)
               ? decode_utf8(cx, text.bytes, text.size)
               : FAILED;
}

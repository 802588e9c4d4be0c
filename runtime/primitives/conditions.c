/* Raising, and error objects. */
#include "runtime/text/print.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/inspect/backtrace.h"
#include "runtime/vm/state/vm-thread.h"

LIGHT_PRIMITIVE(raise, "(raise obj)",
                "Calls the current handler on obj. The handler must not return.") {
    return fail_with(cx, args[0]);
}

static value displayed(context *cx, value v) {
    byte_buffer text = {0};
    return print_value(cx, &text, v, PRINT_DISPLAY, SIZE_MAX)
               ? string_from_utf8(cx, (const char *)text.bytes, text.size)
               : FAILED;
}

LIGHT_PRIMITIVE(
    error, "(error message irritant ...)",
    "Raises a new error object. As in R6RS, a symbol before the message names who failed.") {
    const bool has_who = count > 1 && is_symbol(args[0]) && is_string(args[1]);
    const size_t first = has_who ? 1 : 0;
    const value message = is_string(args[first]) ? args[first] : displayed(cx, args[first]);
    const value made = make_condition(cx, ERROR_GENERAL, message,
                                      list_from_array(cx, args + first + 1, count - first - 1));
    if (made != FAILED && has_who) {
        as_condition(made)->who = args[0];
    }
    return fail_with(cx, made);
}

LIGHT_PRIMITIVE(wrong_type, "(%wrong-type who wanted obj)",
                "Raises a type error in the name of who.") {
    const char *wanted = string_to_c(cx, args[1]);
    if (wanted == NULL) {
        return FAILED;
    }
    wrong_type(cx, wanted, args[2]);
    return fail_in_name_of(cx, args[0]);
}

LIGHT_PRIMITIVE(
    place_condition, "(%place-condition! obj)",
    "Gives an error object its place and its trace, unless it has been raised before.") {
    place_condition(cx, args[0], FALSE_VALUE);
    return UNSPECIFIED;
}

LIGHT_PRIMITIVE(uncaught, "(%uncaught obj)", "Ends the activation, since no handler took obj.") {
    place_condition(cx, args[0], FALSE_VALUE);
    return fail_by_transfer(
        cx,
        (transfer){.kind = TRANSFER_UNCAUGHT, .raised = args[0], .trace = trace_of(cx, args[0])});
}

LIGHT_PRIMITIVE(error_object_p, "(error-object? obj)",
                "Whether obj was made by error, or by a failure of the runtime.") {
    return make_boolean(is_condition(args[0]));
}

LIGHT_PRIMITIVE(error_object_message, "(error-object-message error)",
                "Its message, after the name of the procedure that failed if there is one.") {
    EXPECT(is_condition, args[0], "an error object");
    const condition *self = as_condition(args[0]);
    if (!is_true(self->who)) {
        return self->message;
    }
    byte_buffer text = {0};
    const bool whole = print_value(cx, &text, self->who, PRINT_DISPLAY, SIZE_MAX) &&
                       buffer_append(cx, &text, ": ", 2) &&
                       print_value(cx, &text, self->message, PRINT_DISPLAY, SIZE_MAX);
    return whole ? string_from_utf8(cx, (const char *)text.bytes, text.size) : FAILED;
}

LIGHT_PRIMITIVE(error_object_irritants, "(error-object-irritants error)",
                "The list of its irritants.") {
    EXPECT(is_condition, args[0], "an error object");
    return as_condition(args[0])->irritants;
}

LIGHT_PRIMITIVE(error_object_kind, "(error-object-kind error)",
                "A symbol for what went wrong, such as type, out-of-memory or timed-out.") {
    EXPECT(is_condition, args[0], "an error object");
    return kept_symbol(cx, error_kind_name(as_condition(args[0])->kind));
}

LIGHT_PRIMITIVE(read_error_p, "(read-error? obj)", "Whether obj is an error of the reader's.") {
    return make_boolean(is_error_of_kind(args[0], ERROR_READ));
}

LIGHT_PRIMITIVE(file_error_p, "(file-error? obj)", "Whether obj is an error from a file.") {
    return make_boolean(is_error_of_kind(args[0], ERROR_FILE));
}

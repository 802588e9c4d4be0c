/* Formats a failure as one line: its position, the procedure that failed, the message and the
 * irritants. */
#include "runtime/trace/report.h"

#include "runtime/text/print.h"
#include "runtime/value/light.h"
#include "runtime/value/pair.h"
#include "runtime/vm/inspect/backtrace.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The lengths are in bytes. Without limits, an irritant could print the whole heap. */
enum { LONGEST_MESSAGE = 4000, LONGEST_IRRITANT = 400, MOST_IRRITANTS = 20 };

static bool add_text(context *cx, byte_buffer *out, const char *text) {
    return buffer_append(cx, out, text, strlen(text));
}

static bool add_position(context *cx, byte_buffer *out, position where) {
    char numbers[32];
    (void)snprintf(numbers, sizeof numbers, ":%" PRIu32 ":%" PRIu32 ": ", where.line, where.column);
    return !is_true(where.file) || (print_value(cx, out, where.file, PRINT_DISPLAY, SIZE_MAX) &&
                                    add_text(cx, out, numbers));
}

static bool add_irritants(context *cx, byte_buffer *out, value irritants) {
    for (size_t count = 0; is_pair(irritants); irritants = cdr(irritants), count++) {
        if (count == MOST_IRRITANTS) {
            return add_text(cx, out, " ...");
        }
        if (!add_text(cx, out, " ") ||
            !print_value(cx, out, car(irritants), PRINT_WRITE, LONGEST_IRRITANT)) {
            return false;
        }
    }
    return true;
}

static bool add_suggestion(context *cx, byte_buffer *out, const condition *unbound) {
    if (unbound->kind != ERROR_UNBOUND || cx->world->find_exporter == NULL ||
        !is_pair(unbound->irritants)) {
        return true;
    }
    const bool was_light = end_light(cx);
    const value library = cx->world->find_exporter(cx, car(unbound->irritants));
    restore_light(cx, was_light);
    return !is_pair(library) ||
           (add_text(cx, out, "; to use it, (import ") &&
            print_value(cx, out, library, PRINT_WRITE, LONGEST_IRRITANT) && add_text(cx, out, ")"));
}

static bool add_condition(context *cx, byte_buffer *out, const condition *raised) {
    return (!is_true(raised->who) ||
            (print_value(cx, out, raised->who, PRINT_DISPLAY, LONGEST_IRRITANT) &&
             add_text(cx, out, ": "))) &&
           print_value(cx, out, raised->message, PRINT_DISPLAY, LONGEST_MESSAGE) &&
           add_irritants(cx, out, raised->irritants) && add_suggestion(cx, out, raised);
}

static bool add_failure(context *cx, byte_buffer *out, const failure *what) {
    const bool raises = what->status != FOSTER_EXITED && what->status != FOSTER_ESCAPED;
    const condition *raised =
        raises && is_condition(what->raised) ? as_condition(what->raised) : NULL;
    if (!add_position(cx, out,
                      raised != NULL && is_true(raised->position.file)
                          ? raised->position
                          : trace_position(what->trace))) {
        return false;
    }
    if (raised != NULL) {
        return add_condition(cx, out, raised);
    }
    if (what->status == FOSTER_ESCAPED) {
        return add_text(cx, out, foster_status_text(what->status));
    }
    return add_text(cx, out, raises ? "uncaught raise of " : "exit was called with ") &&
           print_value(cx, out, what->raised, PRINT_WRITE, LONGEST_IRRITANT);
}

const char *describe_failure(context *cx, const failure *what) {
    const value stored = cx->condition;
    byte_buffer out = {0};
    const bool whole = add_failure(cx, &out, what) && buffer_append(cx, &out, "", 1);
    cx->condition = stored;
    return whole ? (const char *)out.bytes : foster_status_text(what->status);
}

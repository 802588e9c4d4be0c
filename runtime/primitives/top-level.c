/* The primitives that a REPL needs to read, evaluate and print, and to survive a failure of the
 * code that it runs. */
#include "runtime/vm/boundary/top-level.h"
#include "runtime/text/print.h"
#include "runtime/text/read.h"
#include "runtime/text/source-map.h"
#include "runtime/trace/report.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/record.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

PRIMITIVE(read_text, "(%read-text text file line column)",
          "Returns the pair of a source map and the list of the forms of a text that begins at "
          "that place.") {
    EXPECT(is_string, args[0], "a string");
    EXPECT(is_string, args[1], "a string as the file");
    size_t line;
    size_t column;
    if (!index_argument(cx, args[2], INT32_MAX / 8, &line) ||
        !index_argument(cx, args[3], INT32_MAX / 8, &column)) {
        return FAILED;
    }
    size_t size;
    char *bytes =
        encode_utf8(cx, as_string(args[0])->characters, as_string(args[0])->length, &size);
    const value source_map = bytes != NULL ? make_source_map(cx) : FAILED;
    if (source_map == FAILED) {
        return FAILED;
    }
    stream input = {.buffer = {(uint8_t *)bytes, size, size},
                    .position = {args[1], (uint32_t)line, (uint32_t)column},
                    .device = DEVICE_MEMORY};
    return cons(cx, source_map, read_forms(cx, &input, source_map));
}

static const char *kind_of_failure(foster_status status) {
    if (status == FOSTER_EXITED) {
        return "exit";
    }
    return status == FOSTER_INTERRUPTED ? "interrupted" : "error";
}

PRIMITIVE(call_at_top_level, "(%call-at-top-level owner thunk)",
          "Returns a list of thunk's value; or else a vector of the failure's kind, message, "
          "object and trace.") {
    failure what = {FOSTER_OK, FALSE_VALUE, FALSE_VALUE, false};
    const value result = call_at_top_level(cx, args[0], args[1], &what);
    if (what.status == FOSTER_OK) {
        return cons(cx, result, NIL);
    }
    const value parts =
        LIST(cx, intern_c(cx, kind_of_failure(what.status)),
             string_from_c(cx, describe_failure(cx, &what)), what.raised, what.trace);
    return parts != FAILED ? vector_from_list(cx, parts) : FAILED;
}

PRIMITIVE(interrupt_top_level, "(%interrupt-top-level owner)",
          "Interrupts that owner's top level, on whichever thread. False if it has none.") {
    return make_boolean(interrupt_top_level(cx, args[0]));
}

PRIMITIVE(written, "(%written obj limit)",
          "The text that write gives, cut short with ... after about that many bytes.") {
    byte_buffer text = {0};
    return print_value(cx, &text, args[0], PRINT_WRITE, (size_t)fixnum_of(args[1]))
               ? decode_utf8(cx, text.bytes, text.size)
               : FAILED;
}

PRIMITIVE(record_fields, "(%record-fields obj)",
          "A list of a record's fields, each as (name . value); #f for anything else.") {
    if (!is_record(args[0])) {
        return FALSE_VALUE;
    }
    const value names = as_record_type(as_record(args[0])->type)->fields;
    list_builder fields = EMPTY_LIST_BUILDER;
    for (size_t i = 0; i < vector_length(names); i++) {
        list_add(cx, &fields,
                 cons(cx, vector_ref(names, i), slot_get(&as_record(args[0])->fields[i])));
    }
    return fields.head;
}

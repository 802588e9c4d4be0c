/* Ports: telling them apart, closing them, and the ones on strings and bytevectors. */
#include "runtime/primitives/port-argument.h"
#include "runtime/value/c-text.h"
#include "runtime/value/string.h"
#include "runtime/value/vector.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"

LIGHT_PRIMITIVE(is_port, "(port? object)", "Whether the object is a port.") {
    return make_boolean(is_port_with(args[0], 0));
}

LIGHT_PRIMITIVE(is_input_port, "(input-port? object)", "Whether the object is an input port.") {
    return make_boolean(is_port_with(args[0], PORT_INPUT));
}

LIGHT_PRIMITIVE(is_output_port, "(output-port? object)", "Whether the object is an output port.") {
    return make_boolean(is_port_with(args[0], PORT_OUTPUT));
}

LIGHT_PRIMITIVE(is_textual_port, "(textual-port? object)",
                "Whether the object is a port for characters.") {
    return make_boolean(is_port_with(args[0], PORT_TEXTUAL));
}

LIGHT_PRIMITIVE(is_binary_port, "(binary-port? object)",
                "Whether the object is a port for bytes.") {
    return make_boolean(is_port_with(args[0], PORT_BINARY));
}

static value is_open_for(context *cx, value any, unsigned direction) {
    if (!is_port_with(any, 0)) {
        return wrong_type(cx, "a port", any);
    }
    return make_boolean(is_port_with(any, direction) && port_is_open(cx, any));
}

PRIMITIVE(is_input_port_open, "(input-port-open? port)", "Whether the port is open for input.") {
    return is_open_for(cx, args[0], PORT_INPUT);
}

PRIMITIVE(is_output_port_open, "(output-port-open? port)", "Whether the port is open for output.") {
    return is_open_for(cx, args[0], PORT_OUTPUT);
}

static value close_checked(context *cx, value any) {
    return any != FAILED && port_close(cx, any) ? UNSPECIFIED : FAILED;
}

PRIMITIVE(close_port, "(close-port port)", "Flushes and closes the port, unless it is closed.") {
    return is_port_with(args[0], 0) ? close_checked(cx, args[0])
                                    : wrong_type(cx, "a port", args[0]);
}

PRIMITIVE(close_input_port, "(close-input-port port)",
          "Closes the input port, unless it is closed.") {
    return close_checked(cx, port_argument(cx, args[0], PORT_INPUT));
}

PRIMITIVE(close_output_port, "(close-output-port port)",
          "Flushes and closes the output port, unless it is closed.") {
    return close_checked(cx, port_argument(cx, args[0], PORT_OUTPUT));
}

PRIMITIVE(close_standard_port, "(%close-standard-port! object environment)",
          "Whether the object is a standard port of the process, which is then closed for that "
          "environment's code alone.") {
    EXPECT(is_environment, args[1], "an environment");
    return close_standard_port_in(cx, args[0], args[1]);
}

PRIMITIVE(input_port_parameter, "(%input-port-parameter)", "The parameter current-input-port.") {
    return root_get(cx, ROOT_CURRENT_INPUT);
}

PRIMITIVE(output_port_parameter, "(%output-port-parameter)", "The parameter current-output-port.") {
    return root_get(cx, ROOT_CURRENT_OUTPUT);
}

PRIMITIVE(error_port_parameter, "(%error-port-parameter)", "The parameter current-error-port.") {
    return root_get(cx, ROOT_CURRENT_ERROR);
}

PRIMITIVE(open_input_string, "(open-input-string string)",
          "A textual input port that reads a copy of the string.") {
    EXPECT(is_string, args[0], "a string");
    size_t size;
    char *bytes =
        encode_utf8(cx, as_string(args[0])->characters, as_string(args[0])->length, &size);
    return bytes != NULL ? make_memory_port(cx, PORT_INPUT | PORT_TEXTUAL, bytes, size) : FAILED;
}

PRIMITIVE(open_input_bytevector, "(open-input-bytevector bytevector)",
          "A binary input port that reads a copy of the bytevector.") {
    EXPECT(is_bytevector, args[0], "a bytevector");
    byte_buffer copy = {0};
    return buffer_append(cx, &copy, as_bytevector(args[0])->bytes, as_bytevector(args[0])->length)
               ? make_memory_port(cx, PORT_INPUT | PORT_BINARY, copy.bytes, copy.size)
               : FAILED;
}

PRIMITIVE(open_output_string, "(open-output-string)",
          "A textual output port that gathers characters for get-output-string.") {
    return make_memory_port(cx, PORT_OUTPUT | PORT_TEXTUAL, NULL, 0);
}

PRIMITIVE(open_output_bytevector, "(open-output-bytevector)",
          "A binary output port that gathers bytes for get-output-bytevector.") {
    return make_memory_port(cx, PORT_OUTPUT | PORT_BINARY, NULL, 0);
}

static value relay(context *cx, value procedure, value argument) {
    return call_procedure(cx, procedure, &argument, 1);
}

PRIMITIVE(procedure_input_port, "(%procedure-input-port name procedure)",
          "A textual port that reads the UTF-8 that (procedure wait?) gives: a bytevector, which "
          "is empty at the end, or #f for nothing yet.") {
    return make_procedure_port(cx, args[0], PORT_INPUT, relay, args[1]);
}

PRIMITIVE(procedure_output_port, "(%procedure-output-port name procedure)",
          "A textual port that calls procedure on each string that is written.") {
    return make_procedure_port(cx, args[0], PORT_OUTPUT, relay, args[1]);
}

static value gathered(context *cx, value output, port_trait form, const char *wanted) {
    if (!is_port_with(output, PORT_OUTPUT | form) ||
        as_port(output)->stream->device != DEVICE_MEMORY) {
        return wrong_type(cx, wanted, output);
    }
    stream *self = as_port(output)->stream;
    if (!stream_lock_acquire(cx, &self->lock)) {
        return FAILED;
    }
    const byte_buffer so_far = self->buffer; /* later writes only add to it */
    stream_lock_release(&self->lock);
    return form == PORT_TEXTUAL ? string_from_utf8(cx, (const char *)so_far.bytes, so_far.size)
                                : make_bytevector(cx, so_far.bytes, so_far.size);
}

PRIMITIVE(get_output_string, "(get-output-string port)",
          "A new string of all that was written to the port so far.") {
    return gathered(cx, args[0], PORT_TEXTUAL, "a port from open-output-string");
}

PRIMITIVE(get_output_bytevector, "(get-output-bytevector port)",
          "A new bytevector of all that was written to the port so far.") {
    return gathered(cx, args[0], PORT_BINARY, "a port from open-output-bytevector");
}

/* Writes to ports. Each primitive makes all of its bytes first, and writes them in one piece. */
#include "runtime/primitives/port-argument.h"
#include "runtime/primitives/string-part.h"
#include "runtime/text/atom.h"
#include "runtime/text/print.h"
#include "runtime/value/light.h"
#include "runtime/value/vector.h"

#include <unistr.h>

/* Most output fits on the C stack, and then nothing is allocated. */
enum { SMALL_OUTPUT = 256 };

/* Writes to a port in memory, if that takes no wait and no allocation. */
static inline bool write_in_place(stream *output, const uint8_t *bytes, size_t size) {
    if (output->device != DEVICE_MEMORY || size == 0 || size > SMALL_OUTPUT ||
        !stream_lock_try_briefly(&output->lock)) {
        return false;
    }
    byte_buffer *buffer = &output->buffer;
    const bool fits = !output->closed && size <= buffer->capacity - buffer->size;
    if (LIKELY(fits)) {
        memcpy(buffer->bytes + buffer->size, bytes, size);
        buffer->size += size;
        atomic_store_explicit(&output->mid_line, bytes[size - 1] != '\n', memory_order_relaxed);
    }
    stream_lock_release_brief(&output->lock);
    return fits;
}

/* Light code may call it. */
static inline value emit(context *cx, value given, port_trait form, const void *bytes,
                         size_t size) {
    const value output = port_argument(cx, given, PORT_OUTPUT | form);
    if (output == FAILED) {
        return FAILED;
    }
    if (write_in_place(as_port(output)->stream, bytes, size)) {
        return UNSPECIFIED;
    }
    const bool was_light = end_light(cx);
    const bool written = port_write(cx, output, bytes, size);
    restore_light(cx, was_light);
    return written ? UNSPECIFIED : FAILED;
}

static value emit_printed(context *cx, const value *args, size_t count, print_style style) {
    uint8_t space[SMALL_OUTPUT];
    byte_buffer text = {space, 0, sizeof space};
    return print_value(cx, &text, args[0], style, SIZE_MAX)
               ? emit(cx, OPTIONAL(1, ABSENT), PORT_TEXTUAL, text.bytes, text.size)
               : FAILED;
}

PRIMITIVE(write, "(write object [port])",
          "Writes the object so that read can read it back, with labels only for cycles.") {
    return emit_printed(cx, args, count, PRINT_WRITE);
}

PRIMITIVE(write_shared, "(write-shared object [port])",
          "Like write, with a label for each pair, vector or record that appears twice.") {
    return emit_printed(cx, args, count, PRINT_WRITE_SHARED);
}

PRIMITIVE(write_simple, "(write-simple object [port])",
          "Like write, with no labels. A cycle is an error.") {
    return emit_printed(cx, args, count, PRINT_WRITE_SIMPLE);
}

PRIMITIVE(display, "(display object [port])",
          "Like write, but strings, characters and symbols appear as they are.") {
    return emit_printed(cx, args, count, PRINT_DISPLAY);
}

LIGHT_PRIMITIVE(write_char, "(write-char char [port])", "Writes the character.") {
    EXPECT(is_character, args[0], "a character");
    const uint32_t c = character_of(args[0]);
    uint8_t bytes[4] = {(uint8_t)c};
    if (LIKELY(c < 0x80)) {
        return emit(cx, OPTIONAL(1, ABSENT), PORT_TEXTUAL, bytes, 1);
    }
    const int size = u8_uctomb(bytes, c, sizeof bytes);
    return emit(cx, OPTIONAL(1, ABSENT), PORT_TEXTUAL, bytes, size > 0 ? (size_t)size : 0);
}

LIGHT_PRIMITIVE(newline, "(newline [port])", "Writes a line feed.") {
    return emit(cx, OPTIONAL(0, ABSENT), PORT_TEXTUAL, "\n", 1);
}

LIGHT_PRIMITIVE(write_string, "(write-string string [port start end])",
                "Writes the characters from start up to end.") {
    range part;
    if (!string_part(cx, args, count, 2, &part)) {
        return FAILED;
    }
    uint8_t space[SMALL_OUTPUT];
    byte_buffer bytes = {space, 0, sizeof space};
    writer text = {cx, &bytes, SIZE_MAX, WRITER_WRITING};
    put_characters(&text, as_string(args[0])->characters + part.start, range_size(part));
    return is_writing(&text) ? emit(cx, OPTIONAL(1, ABSENT), PORT_TEXTUAL, bytes.bytes, bytes.size)
                             : FAILED;
}

LIGHT_PRIMITIVE(write_u8, "(write-u8 byte [port])", "Writes the byte.") {
    if (!is_fixnum(args[0]) || (uintptr_t)fixnum_of(args[0]) > UINT8_MAX) {
        return wrong_type(cx, "a byte, from 0 to 255", args[0]);
    }
    const uint8_t byte = (uint8_t)fixnum_of(args[0]);
    return emit(cx, OPTIONAL(1, ABSENT), PORT_BINARY, &byte, 1);
}

PRIMITIVE(write_bytevector, "(write-bytevector bytevector [port start end])",
          "Writes the bytes from start up to end.") {
    EXPECT(is_bytevector, args[0], "a bytevector");
    const bytevector *from = as_bytevector(args[0]);
    range part;
    return range_arguments(cx, args, count, 2, from->length, &part)
               ? emit(cx, OPTIONAL(1, ABSENT), PORT_BINARY, from->bytes + part.start,
                      range_size(part))
               : FAILED;
}

PRIMITIVE(fresh_line, "(%fresh-line port)", "Ends the line that it is in the middle of, if any.") {
    const value output = port_argument(cx, args[0], PORT_OUTPUT);
    if (output == FAILED) {
        return FAILED;
    }
    const stream *bytes = as_port(output)->stream;
    return bytes->mid_line && !bytes->closed ? emit(cx, output, PORT_TEXTUAL, "\n", 1)
                                             : UNSPECIFIED;
}

PRIMITIVE(flush_output_port, "(flush-output-port [port])",
          "Hands what the port has buffered to the system.") {
    const value output = port_argument(cx, OPTIONAL(0, ABSENT), PORT_OUTPUT);
    return output != FAILED && port_flush(cx, output) ? UNSPECIFIED : FAILED;
}

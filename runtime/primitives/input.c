/* Reads from ports. Each primitive holds the port's lock throughout, so racing threads get whole
 * lines and whole data. */
#include "runtime/number/number.h"
#include "runtime/primitives/port-argument.h"
#include "runtime/primitives/sequence.h"
#include "runtime/text/read.h"
#include "runtime/value/light.h"
#include "runtime/value/string.h"
#include "runtime/value/vector.h"

/* Where the bytes go, if anywhere yet, and the most bytes or characters to read. */
typedef struct {
    uint8_t *into;
    size_t most;
} demand;

typedef value reading(context *cx, stream *input, demand wanted);

static inline value read_locked(context *cx, value given, port_trait form, reading *body,
                                demand wanted) {
    const value from = port_argument(cx, given, PORT_INPUT | form);
    stream *input = from != FAILED ? port_acquire(cx, from) : NULL;
    if (input == NULL) {
        return FAILED;
    }
    const value result = body(cx, input, wanted);
    stream_lock_release(&input->lock);
    return result;
}

/* A demand for no item is a peek. */
static const demand one_item = {NULL, 1};
static const demand no_item = {NULL, 0};

static value take_character(context *cx, stream *input, demand wanted) {
    const int32_t c = wanted.most != 0 ? stream_next(cx, input) : stream_peek(cx, input);
    if (c == STREAM_END) {
        return wanted.most != 0 ? stream_take_end(input) : EOF_VALUE;
    }
    return c == STREAM_FAILED ? FAILED : make_character((uint32_t)c);
}

/* The next character, if it can be had with no wait and no decoding, or else ABSENT. */
static inline value take_buffered_character(stream *input, demand wanted) {
    if (!stream_lock_try_briefly(&input->lock)) {
        return ABSENT;
    }
    value result = ABSENT;
    if (LIKELY(!input->closed && !input->closed_somewhere && stream_has_ascii(input))) {
        const uint8_t c = input->buffer.bytes[input->cursor];
        if (wanted.most != 0) {
            stream_advance(input, c);
        }
        result = make_character(c);
    }
    stream_lock_release_brief(&input->lock);
    return result;
}

static inline value read_character(context *cx, value given, demand wanted) {
    const value from = port_argument(cx, given, PORT_INPUT | PORT_TEXTUAL);
    value result = from != FAILED ? take_buffered_character(as_port(from)->stream, wanted) : FAILED;
    if (UNLIKELY(result == ABSENT)) {
        const bool was_light = end_light(cx);
        result = read_locked(cx, from, PORT_TEXTUAL, take_character, wanted);
        restore_light(cx, was_light);
    }
    return result;
}

LIGHT_PRIMITIVE(read_char, "(read-char [port])", "The next character, or the end-of-file object.") {
    return read_character(cx, OPTIONAL(0, ABSENT), one_item);
}

LIGHT_PRIMITIVE(peek_char, "(peek-char [port])", "What read-char would give, which stays unread.") {
    return read_character(cx, OPTIONAL(0, ABSENT), no_item);
}

LIGHT_PRIMITIVE(next_char, "(%next-char port take?)",
                "What read-char gives, or else peek-char; but an error object for a byte that is "
                "not UTF-8, so that a parser can report it in its own way with no handler.") {
    const value stored = cx->condition;
    const value next = read_character(cx, args[0], is_true(args[1]) ? one_item : no_item);
    if (LIKELY(next != FAILED) || !is_error_of_kind(cx->condition, ERROR_READ)) {
        return next;
    }
    const value bad_byte = cx->condition;
    cx->condition = stored;
    return bad_byte;
}

static value take_position(context *cx, stream *input, demand wanted) {
    (void)wanted;
    const position next = input->position;
    return LIST(cx, next.file, integer_from_uint64(cx, next.line),
                integer_from_uint64(cx, next.column));
}

PRIMITIVE(port_position, "(%port-position port)",
          "A list of its name, and the line and column of its next character.") {
    return read_locked(cx, args[0], PORT_TEXTUAL, take_position, no_item);
}

PRIMITIVE(read_error, "(%read-error who message)", "Raises a read error in the name of who.") {
    EXPECT(is_string, args[1], "a string");
    const value made = make_condition(cx, ERROR_READ, args[1], NIL);
    if (made != FAILED) {
        as_condition(made)->who = args[0];
    }
    return fail_with(cx, made);
}

static inline value take_text(context *cx, stream *input, size_t most, bool line) {
    uint32_t space[128];
    byte_buffer text = {(uint8_t *)space, 0, sizeof space};
    size_t length = 0;
    for (; length < most; length++) {
        const int32_t c = line ? stream_next_in_line(cx, input) : stream_next(cx, input);
        if (c == STREAM_END && length == 0) {
            return stream_take_end(input);
        }
        if (c == STREAM_END || (line && c == '\n')) {
            break;
        }
        uint32_t *slot = c != STREAM_FAILED ? buffer_extend(cx, &text, sizeof *slot) : NULL;
        if (slot == NULL) {
            return FAILED;
        }
        *slot = (uint32_t)c;
    }
    return make_string(cx, (const void *)text.bytes, length);
}

static value take_line(context *cx, stream *input, demand wanted) {
    return take_text(cx, input, wanted.most, true);
}

static value take_string(context *cx, stream *input, demand wanted) {
    return take_text(cx, input, wanted.most, false);
}

PRIMITIVE(read_line, "(read-line [port])",
          "The next line, without the LF, CR or CRLF that ends it, or the end-of-file object.") {
    return read_locked(cx, OPTIONAL(0, ABSENT), PORT_TEXTUAL, take_line, (demand){NULL, SIZE_MAX});
}

PRIMITIVE(read_string, "(read-string length [port])",
          "The next characters, fewer than length only at the end, or the end-of-file object.") {
    demand wanted = {0};
    return length_argument(cx, args[0], &wanted.most)
               ? read_locked(cx, OPTIONAL(1, ABSENT), PORT_TEXTUAL, take_string, wanted)
               : FAILED;
}

static value take_datum(context *cx, stream *input, demand wanted) {
    (void)wanted;
    return read_datum(cx, input);
}

PRIMITIVE(read, "(read [port])", "The next datum, or the end-of-file object.") {
    return read_locked(cx, OPTIONAL(0, ABSENT), PORT_TEXTUAL, take_datum, one_item);
}

static value take_byte(context *cx, stream *input, demand wanted) {
    if (stream_unread(input) == 0 && !stream_fill(cx, input, 1)) {
        return FAILED;
    }
    if (stream_unread(input) == 0) {
        return wanted.most != 0 ? stream_take_end(input) : EOF_VALUE;
    }
    const uint8_t byte = input->buffer.bytes[input->cursor];
    input->cursor += wanted.most;
    return make_fixnum(byte);
}

PRIMITIVE(read_u8, "(read-u8 [port])", "The next byte, or the end-of-file object.") {
    return read_locked(cx, OPTIONAL(0, ABSENT), PORT_BINARY, take_byte, one_item);
}

PRIMITIVE(peek_u8, "(peek-u8 [port])", "What read-u8 would give, which stays unread.") {
    return read_locked(cx, OPTIONAL(0, ABSENT), PORT_BINARY, take_byte, no_item);
}

/* With nowhere to put them, it gathers the bytes, so that memory follows the input and not the
 * demand. It gives their number, or else a bytevector. */
static value take_bytes(context *cx, stream *input, demand wanted) {
    byte_buffer taken = {wanted.into, 0, wanted.into != NULL ? wanted.most : 0};
    while (taken.size < wanted.most) {
        if (!stream_fill(cx, input, 1)) {
            return FAILED;
        }
        const size_t missing = wanted.most - taken.size;
        const size_t size = stream_unread(input) < missing ? stream_unread(input) : missing;
        if (size == 0) {
            break;
        }
        if (!buffer_append(cx, &taken, input->buffer.bytes + input->cursor, size)) {
            return FAILED;
        }
        input->cursor += size;
    }
    if (taken.size == 0 && wanted.most != 0) {
        return stream_take_end(input);
    }
    return wanted.into != NULL ? make_fixnum((intptr_t)taken.size)
                               : make_bytevector(cx, taken.bytes, taken.size);
}

PRIMITIVE(read_bytevector, "(read-bytevector length [port])",
          "The next bytes, fewer than length only at the end, or the end-of-file object.") {
    demand wanted = {0};
    return length_argument(cx, args[0], &wanted.most)
               ? read_locked(cx, OPTIONAL(1, ABSENT), PORT_BINARY, take_bytes, wanted)
               : FAILED;
}

PRIMITIVE(read_bytevector_into, "(read-bytevector! bytevector [port start end])",
          "Reads bytes into the bytevector from start up to end, and gives their number or the "
          "end-of-file object.") {
    range part;
    if (!mutable_argument(cx, args[0], KIND_BYTEVECTOR) ||
        !range_arguments(cx, args, count, 2, as_bytevector(args[0])->length, &part)) {
        return FAILED;
    }
    const demand wanted = {as_bytevector(args[0])->bytes + part.start, range_size(part)};
    return read_locked(cx, OPTIONAL(1, ABSENT), PORT_BINARY, take_bytes, wanted);
}

static value character_ready(context *cx, stream *input, demand wanted) {
    (void)wanted;
    return stream_ready(cx, input, true);
}

static value byte_ready(context *cx, stream *input, demand wanted) {
    (void)wanted;
    return stream_ready(cx, input, false);
}

PRIMITIVE(is_char_ready, "(char-ready? [port])",
          "Whether read-char would return without waiting.") {
    return read_locked(cx, OPTIONAL(0, ABSENT), PORT_TEXTUAL, character_ready, no_item);
}

PRIMITIVE(is_u8_ready, "(u8-ready? [port])", "Whether read-u8 would return without waiting.") {
    return read_locked(cx, OPTIONAL(0, ABSENT), PORT_BINARY, byte_ready, no_item);
}

LIGHT_PRIMITIVE(eof_object, "(eof-object)", "The end-of-file object.") {
    return EOF_VALUE;
}

LIGHT_PRIMITIVE(is_eof_object, "(eof-object? object)",
                "Whether the object is the end-of-file object.") {
    return make_boolean(args[0] == EOF_VALUE);
}

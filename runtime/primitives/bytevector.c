/* Bytevectors, and their conversion from and to strings. */
#include "runtime/primitives/sequence.h"
#include "runtime/value/c-text.h"
#include "runtime/value/string.h"
#include "runtime/value/vector.h"

#define A_BYTE "an exact integer from 0 to 255"

static bool is_byte(value v) {
    return is_fixnum(v) && (uintptr_t)fixnum_of(v) <= UINT8_MAX;
}

/* (scheme bytevector) shares make-bytevector, and lets it fill with a signed byte. */
static bool is_fill(value v) {
    return is_fixnum(v) && fixnum_of(v) >= INT8_MIN && fixnum_of(v) <= UINT8_MAX;
}

/* Reads the arguments `bytevector [start end]`, and returns the first of those bytes, or NULL. */
static const uint8_t *bytes_argument(context *cx, const value *args, size_t count, size_t *size) {
    if (!is_bytevector(args[0])) {
        wrong_type(cx, "a bytevector", args[0]);
        return NULL;
    }
    range part;
    if (!range_arguments(cx, args, count, 1, as_bytevector(args[0])->length, &part)) {
        return NULL;
    }
    *size = range_size(part);
    return as_bytevector(args[0])->bytes + part.start;
}

LIGHT_PRIMITIVE(is_bytevector, "(bytevector? object)", "Whether the object is a bytevector.") {
    return make_boolean(is_bytevector(args[0]));
}

LIGHT_PRIMITIVE(make_bytevector, "(make-bytevector length [byte])",
                "A new bytevector, filled with the byte, which may be signed, or with zeroes.") {
    const value fill = OPTIONAL(1, make_fixnum(0));
    EXPECT(is_fill, fill, "an exact integer from -128 to 255");
    size_t length;
    const value result =
        length_argument(cx, args[0], &length) ? make_bytevector(cx, NULL, length) : FAILED;
    if (result != FAILED && fixnum_of(fill) != 0 &&
        !fill_bytes(cx, as_bytevector(result)->bytes, (uint8_t)fixnum_of(fill), length)) {
        return FAILED;
    }
    return result;
}

LIGHT_PRIMITIVE(bytevector, "(bytevector byte ...)", "A new bytevector of the bytes.") {
    const value result = make_bytevector(cx, NULL, count);
    for (size_t i = 0; result != FAILED && i < count; i++) {
        if (!count_step(cx, i)) {
            return FAILED;
        }
        EXPECT(is_byte, args[i], A_BYTE);
        as_bytevector(result)->bytes[i] = (uint8_t)fixnum_of(args[i]);
    }
    return result;
}

LIGHT_PRIMITIVE(bytevector_length, "(bytevector-length bytevector)", "The number of bytes.") {
    EXPECT(is_bytevector, args[0], "a bytevector");
    return make_fixnum((intptr_t)as_bytevector(args[0])->length);
}

LIGHT_PRIMITIVE(bytevector_u8_ref, "(bytevector-u8-ref bytevector index)",
                "The byte at the index, counting from 0.") {
    EXPECT(is_bytevector, args[0], "a bytevector");
    const bytevector *from = as_bytevector(args[0]);
    size_t index;
    return index_argument(cx, args[1], from->length, &index) ? make_fixnum(from->bytes[index])
                                                             : FAILED;
}

LIGHT_PRIMITIVE(bytevector_u8_set, "(bytevector-u8-set! bytevector index byte)",
                "Stores the byte at the index.") {
    size_t index;
    if (!mutable_argument(cx, args[0], KIND_BYTEVECTOR) ||
        !index_argument(cx, args[1], as_bytevector(args[0])->length, &index)) {
        return FAILED;
    }
    EXPECT(is_byte, args[2], A_BYTE);
    as_bytevector(args[0])->bytes[index] = (uint8_t)fixnum_of(args[2]);
    return UNSPECIFIED;
}

LIGHT_PRIMITIVE(bytevector_copy, "(bytevector-copy bytevector [start end])",
                "A new bytevector of the bytes from start up to end.") {
    size_t size;
    const uint8_t *bytes = bytes_argument(cx, args, count, &size);
    return bytes != NULL ? make_bytevector(cx, bytes, size) : FAILED;
}

LIGHT_PRIMITIVE(
    bytevector_copy_into, "(bytevector-copy! to at from [start end])",
    "Copies the bytes of from, from start up to end, into to at the index at. The two may "
    "overlap.") {
    if (!mutable_argument(cx, args[0], KIND_BYTEVECTOR)) {
        return FAILED;
    }
    bytevector *to = as_bytevector(args[0]);
    size_t size, at;
    const uint8_t *bytes = bytes_argument(cx, args + 2, count - 2, &size);
    if (bytes == NULL || !destination_argument(cx, args[1], size, to->length, &at)) {
        return FAILED;
    }
    return move_bytes(cx, to->bytes + at, bytes, size) ? UNSPECIFIED : FAILED;
}

LIGHT_PRIMITIVE(bytevector_append, "(bytevector-append bytevector ...)",
                "A new bytevector of the bytevectors' bytes, in order.") {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        if (!count_step(cx, i)) {
            return FAILED;
        }
        EXPECT(is_bytevector, args[i], "a bytevector");
        length = add_lengths(length, as_bytevector(args[i])->length);
    }
    const value result = make_bytevector(cx, NULL, length);
    for (size_t i = 0, at = 0; result != FAILED && i < count; i++) {
        const bytevector *part = as_bytevector(args[i]);
        if (!safepoint(cx) ||
            !move_bytes(cx, as_bytevector(result)->bytes + at, part->bytes, part->length)) {
            return FAILED;
        }
        at += part->length;
    }
    return result;
}

LIGHT_PRIMITIVE(utf8_to_string, "(utf8->string bytevector [start end])",
                "A new string, decoded from the bytes from start up to end, which must be UTF-8.") {
    size_t size;
    const uint8_t *bytes = bytes_argument(cx, args, count, &size);
    return bytes != NULL ? string_from_utf8(cx, (const char *)bytes, size) : FAILED;
}

LIGHT_PRIMITIVE(string_to_utf8, "(string->utf8 string [start end])",
                "A new bytevector: the characters from start up to end, as UTF-8.") {
    EXPECT(is_string, args[0], "a string");
    const string *text = as_string(args[0]);
    range part;
    if (!range_arguments(cx, args, count, 1, text->length, &part)) {
        return FAILED;
    }
    return utf8_bytevector(cx, text->characters + part.start, range_size(part));
}

/* Makes strings, and converts them from and to UTF-8. */
#include "runtime/value/string.h"

#include "runtime/value/bytevector.h"
#include "runtime/value/work.h"

#include <string.h>
#include <unistr.h>

value make_string(context *cx, const uint32_t *characters, size_t length) {
    string *made = allocate_string(cx, length);
    if (made != NULL && length > 0 &&
        !move_bytes(cx, made->characters, characters, length * sizeof(uint32_t))) {
        return FAILED;
    }
    return object_value(made);
}

/* The bytes may be C's, and change meanwhile, so the string has room for one character a byte
 * until the count is known. */
value decode_utf8(context *cx, const uint8_t *bytes, size_t size) {
    string *made = allocate_string(cx, size);
    if (made == NULL) {
        return FAILED;
    }
    size_t length = 0;
    for (size_t at = 0; at < size; length++) {
        if (!count_step(cx, length)) {
            return FAILED;
        }
        at += (size_t)u8_mbtouc(&made->characters[length], bytes + at, size - at);
    }
    made->length = length;
    return object_value(made);
}

value string_from_c(context *cx, const char *text) {
    return decode_utf8(cx, (const uint8_t *)text, strlen(text));
}

static size_t utf8_size(uint32_t character) {
    return 1 + (size_t)(character >= 0x80) + (size_t)(character >= 0x800) +
           (size_t)(character >= 0x10000);
}

/* Writes the characters of one slice from `to` on, but begins none at or past `end`. Gives where
 * they end. */
static uint8_t *encode_slice(const uint32_t *characters, const slices *slice, uint8_t *to,
                             const uint8_t *end) {
    for (size_t i = slice->start, last = slice->end; i < last && to < end; i++) {
        const uint32_t character = characters[i];
        if (LIKELY(character < 0x80)) {
            *to++ = (uint8_t)character;
        } else {
            const int written = u8_uctomb(to, character, LONGEST_SEQUENCE);
            to += written > 0 ? written : 0;
        }
    }
    return to;
}

value utf8_bytevector(context *cx, const uint32_t *characters, size_t length) {
    size_t capacity = 0;
    slices each = slices_of(length);
    while (next_slice(cx, &each)) {
        for (size_t i = each.start; i < each.end; i++) {
            capacity += LIKELY(characters[i] < 0x80) ? 1 : utf8_size(characters[i]);
        }
    }
    /* Another thread may widen a character after it was measured: hence the slack, and the bound.
     */
    const size_t size = sizeof(bytevector) + capacity + LONGEST_SEQUENCE;
    bytevector *made = each.interrupted ? NULL : allocate_byte_object(cx, KIND_BYTEVECTOR, size);
    if (made == NULL) {
        return FAILED;
    }
    uint8_t *next = made->bytes;
    made->length = 0;
    for (each = slices_of(length); next_slice(cx, &each);) {
        next = encode_slice(characters, &each, next, made->bytes + capacity);
    }
    *next = 0;
    made->length = (size_t)(next - made->bytes);
    return each.interrupted ? FAILED : object_value(made);
}

char *encode_utf8(context *cx, const uint32_t *characters, size_t length, size_t *size) {
    const value made = utf8_bytevector(cx, characters, length);
    if (made == FAILED) {
        return NULL;
    }
    if (size != NULL) {
        *size = as_bytevector(made)->length;
    }
    return (char *)as_bytevector(made)->bytes;
}

value same_strings(context *cx, value a, value b) {
    const string *first = as_string(a);
    const string *second = as_string(b);
    return first->length == second->length ? same_bytes(cx, first->characters, second->characters,
                                                        first->length * sizeof(uint32_t))
                                           : FALSE_VALUE;
}

bool strings_equal(value a, value b) {
    const string *first = as_string(a);
    const string *second = as_string(b);
    return first->length == second->length &&
           memcmp(first->characters, second->characters, first->length * sizeof(uint32_t)) == 0;
}

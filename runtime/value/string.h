/* Strings: arrays of Unicode scalar values, and their conversion from and to UTF-8. */
#ifndef RUNTIME_VALUE_STRING_H
#define RUNTIME_VALUE_STRING_H

#include "runtime/value/heap.h"

typedef struct {
    object_header header;
    size_t length;
    uint32_t characters[];
} string;

static inline bool is_string(value v) {
    return is_kind(v, KIND_STRING);
}

static inline string *as_string(value v) {
    return object_of(v);
}

/* A string whose characters the caller must fill in, or NULL. */
static inline string *allocate_string(context *cx, size_t length) {
    string *made =
        allocate_byte_object(cx, KIND_STRING, array_size(sizeof(string), length, sizeof(uint32_t)));
    if (made != NULL) {
        made->length = length;
    }
    return made;
}

value make_string(context *cx, const uint32_t *characters, size_t length);

/* These two are for text that must get through, such as a message or a file name: each byte
 * sequence that is not UTF-8 becomes U+FFFD. c-text.h has the conversions that can refuse. */
value decode_utf8(context *cx, const uint8_t *bytes, size_t size);
value string_from_c(context *cx, const char *text);

enum { LONGEST_SEQUENCE = 4 }; /* of bytes, for one character in UTF-8 */

/* A new bytevector, with the characters as UTF-8. */
value utf8_bytevector(context *cx, const uint32_t *characters, size_t length);

/* The bytes of such a bytevector, which a NUL follows; or NULL. `size`, if not NULL, gets their
 * number. */
char *encode_utf8(context *cx, const uint32_t *characters, size_t length, size_t *size);

/* #t, #f or FAILED. */
value same_strings(context *cx, value a, value b);

/* The same without a poll, where one of the two is known to be short. */
bool strings_equal(value a, value b);

#endif

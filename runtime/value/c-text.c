/* Checks text on its way between a string and C. */
#include "runtime/value/c-text.h"

#include "runtime/value/bytevector.h"
#include "runtime/value/condition.h"
#include "runtime/value/pair.h"
#include "runtime/value/work.h"

#include <string.h>
#include <unistr.h>

bool measure_utf8(context *cx, const uint8_t *bytes, size_t size, size_t *valid) {
    slices each = slices_of(size);
    while (next_slice(cx, &each)) {
        const uint8_t *const bad = u8_check(bytes + each.start, each.end - each.start);
        if (bad != NULL) {
            *valid = (size_t)(bad - bytes);
            if (each.end == size || each.end - *valid >= LONGEST_SEQUENCE) {
                return true;
            }
            each.end = *valid; /* the slice may have ended inside a character */
        }
    }
    *valid = size;
    return !each.interrupted;
}

value string_from_utf8(context *cx, const char *bytes, size_t size) {
    const uint8_t *const start = (const uint8_t *)bytes;
    size_t valid;
    if (!measure_utf8(cx, start, size, &valid)) {
        return FAILED;
    }
    if (valid < size) {
        return fail(cx, ERROR_RANGE, NIL, "expected UTF-8, got the byte 0x%02x at offset %zu",
                    start[valid], valid);
    }
    return decode_utf8(cx, start, size);
}

value string_to_c_bytevector(context *cx, value text) {
    const value made = utf8_bytevector(cx, as_string(text)->characters, as_string(text)->length);
    if (made == FAILED) {
        return FAILED;
    }
    const bytevector *copy = as_bytevector(made);
    slices each = slices_of(copy->length);
    while (next_slice(cx, &each)) {
        if (memchr(copy->bytes + each.start, 0, each.end - each.start) != NULL) {
            return fail(cx, ERROR_RANGE, LIST(cx, text),
                        "expected a string with no NUL character, got");
        }
    }
    return each.interrupted ? FAILED : made;
}

char *string_to_c(context *cx, value text) {
    const value made = string_to_c_bytevector(cx, text);
    return made != FAILED ? (char *)as_bytevector(made)->bytes : NULL;
}

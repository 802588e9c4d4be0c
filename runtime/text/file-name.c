/* Puts escapes into file names, and takes them out. */
#include "runtime/text/file-name.h"

#include "runtime/value/c-text.h"
#include "runtime/value/work.h"

#include <unistr.h>

enum { ESCAPES = 0x10fe00 };

static bool is_escape(ucs4_t c) {
    return c >= ESCAPES + 0x80 && c <= ESCAPES + 0xff;
}

/* The bytes are a fresh copy, and only shrink, so they are rewritten in place. */
char *file_name_to_c(context *cx, value name) {
    uint8_t *bytes = (uint8_t *)string_to_c(cx, name);
    if (bytes == NULL) {
        return NULL;
    }
    const size_t size = strlen((char *)bytes);
    size_t kept = 0;
    for (size_t done = 0, step = 0; done < size; step++) {
        ucs4_t c;
        const size_t taken = (size_t)u8_mbtoucr(&c, bytes + done, size - done);
        if (is_escape(c)) {
            bytes[kept++] = (uint8_t)(c - ESCAPES);
        } else {
            memmove(bytes + kept, bytes + done, taken);
            kept += taken;
        }
        done += taken;
        if (!count_step(cx, step)) {
            return NULL;
        }
    }
    bytes[kept] = 0;
    return (char *)bytes;
}

/* Stores the characters, unless `into` is NULL, and counts them. False means an interrupt. */
static bool decode(context *cx, const uint8_t *bytes, size_t size, uint32_t *into, size_t *length) {
    *length = 0;
    for (size_t done = 0; done < size; ++*length) {
        ucs4_t c;
        const int taken = u8_mbtoucr(&c, bytes + done, size - done);
        const bool is_plain = taken > 0 && !is_escape(c);
        if (into != NULL) {
            into[*length] = is_plain ? c : (uint32_t)ESCAPES + bytes[done];
        }
        done += is_plain ? (size_t)taken : 1;
        if (!count_step(cx, *length)) {
            return false;
        }
    }
    return true;
}

value file_name_from_c(context *cx, const char *name) {
    const uint8_t *bytes = (const uint8_t *)name;
    const size_t size = strlen(name);
    size_t length;
    string *made = decode(cx, bytes, size, NULL, &length) ? allocate_string(cx, length) : NULL;
    return made != NULL && decode(cx, bytes, size, made->characters, &length) ? object_value(made)
                                                                              : FAILED;
}

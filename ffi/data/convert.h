/* Conversions between Scheme values and C's. A `place` need not be aligned. */
#ifndef FFI_DATA_CONVERT_H
#define FFI_DATA_CONVERT_H

#include "ffi/data/callable.h"
#include "ffi/data/pointer.h"
#include "runtime/number/number.h"

#include <string.h>

/* ---- From C ---- */

/* The Scheme value of an integer or a bool, whose bits have been extended to 64. */
static inline value c_integer_value(context *cx, const c_type *type, uint64_t bits) {
    if (UNLIKELY(type->form == C_BOOL)) {
        return make_boolean(bits != 0);
    }
    if (type->is_signed) {
        return LIKELY(fits_fixnum((int64_t)bits)) ? make_fixnum((intptr_t)bits)
                                                  : integer_from_int64(cx, (int64_t)bits);
    }
    return LIKELY(bits <= FIXNUM_MAX) ? make_fixnum((intptr_t)bits) : integer_from_uint64(cx, bits);
}

/* Reads an integer or a bool, and extends it to 64 bits. */
static inline uint64_t c_load_bits(const c_type *type, const void *place) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } raw;
    switch (type->size) {
    case sizeof raw.u64:
        memcpy(&raw, place, sizeof raw.u64);
        return raw.u64;
    case sizeof raw.u32:
        memcpy(&raw, place, sizeof raw.u32);
        return c_wrap(type, raw.u32);
    case sizeof raw.u16:
        memcpy(&raw, place, sizeof raw.u16);
        return c_wrap(type, raw.u16);
    default:
        memcpy(&raw, place, sizeof raw.u8);
        return c_wrap(type, raw.u8);
    }
}

static inline bool c_is_text(const c_type *type) {
    return type->form == C_POINTER && type->to_const && type->target->is_char;
}

/* strnlen, with polls for safepoints. Returns false after an interrupt. */
bool c_text_length(context *cx, const char *text, size_t most, size_t *length);

/* The Scheme value of a pointer. A const char * becomes a string, or a bytevector if it is not
 * UTF-8. NULL becomes #f. */
value c_pointer_value(context *cx, const c_type *type, void *address);

/* The Scheme value of an integer or a pointer in a register, whose high bits may be garbage. */
static inline value c_word_value(context *cx, const c_type *type, uint64_t word) {
    return LIKELY(type->form != C_POINTER) ? c_integer_value(cx, type, c_wrap(type, word))
                                           : c_pointer_value(cx, type, (void *)(uintptr_t)word);
}

value c_load_slowly(context *cx, const c_type *type, const void *place);

/* The Scheme value of the C object at `place`. A struct is copied to the collected heap. */
static inline value c_load(context *cx, const c_type *type, const void *place) {
    return LIKELY(c_is_integral(type)) ? c_integer_value(cx, type, c_load_bits(type, place))
                                       : c_load_slowly(cx, type, place);
}

/* ---- To C. Each is false, with a condition stored, if the value is not one of that type. ---- */

bool c_integer_bits_slowly(context *cx, const c_type *type, value v, uint64_t *bits);

/* Converts to an integer or a bool, extended to 64 bits. */
static inline bool c_integer_bits(context *cx, const c_type *type, value v, uint64_t *bits) {
    const int64_t number = fixnum_of(v);
    if (LIKELY(is_fixnum(v) &&
               (number < 0 ? number >= type->minimum : (uint64_t)number <= type->maximum))) {
        *bits = (uint64_t)number;
        return true;
    }
    return c_integer_bits_slowly(cx, type, v, bits);
}

/* A string is passed as a copy in the collected heap. The keeper says what keeps that copy
 * alive. */
typedef enum {
    KEPT_BY_NOTHING, /* nothing would, so a string is refused */
    KEPT_BY_CALLER,  /* the caller puts the address where the collector sees it */
    KEPT_BY_STRING   /* the caller does, and for a const char * so does the string itself */
} copy_keeper;

/* Whether a string may stand for a pointer of that type. */
static inline bool c_takes_string(const c_type *type) {
    return c_is_byte(type->target) || type->target->form == C_VOID;
}

/* Whether a pointer to `given` may stand for a pointer to `wanted`. */
bool c_points_alike(const c_type *wanted, const c_type *given);

/* Converts to a pointer of that type. */
bool c_address(context *cx, const c_type *type, value v, copy_keeper keeper, void **address);

/* Converts to any type that has a size, and writes the result at `place`. After a failure, part of
 * a struct or an array may have been written. */
bool c_store(context *cx, const c_type *type, value v, void *place, copy_keeper keeper);

/* Like c_store, into new memory in the collected heap, which keeps alive what it points to. Returns
 * that memory, or NULL. */
void *c_build(context *cx, const c_type *type, value v, copy_keeper keeper);

/* Puts a few words, such as "argument 2", before the message of a failed conversion. */
value c_explain(context *cx, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

#endif

/* Converts what a callback's procedure returned into the result that C gets, and keeps any memory
 * that it points to alive for as long as doc/ffi.md promises. */
#ifndef FFI_CALLBACK_STORE_RESULT_H
#define FFI_CALLBACK_STORE_RESULT_H

#include "ffi/data/convert.h"

#include <ffi.h>

/* The slow path of store_result, for a type that is neither void nor an integer that fits
 * ffi_arg. */
bool store_result_slowly(context *cx, const c_type *type, value v, void *result);

/* Converts `v` to that type, and writes it to `result` as libffi expects: a narrow integer is
 * widened to an ffi_arg. Returns false, with a condition stored, if `v` does not suit. */
static inline bool store_result(context *cx, const c_type *type, value v, void *result) {
    if (LIKELY(c_is_integral(type) && type->size <= sizeof(ffi_arg))) {
        uint64_t bits;
        if (UNLIKELY(!c_integer_bits(cx, type, v, &bits))) {
            return false;
        }
        *(ffi_arg *)result = (ffi_arg)bits;
        return true;
    }
    if (type->form == C_DOUBLE && LIKELY(is_flonum(v))) {
        memcpy(result, &(double){flonum_of(v)}, sizeof(double));
        return true;
    }
    return type->form == C_VOID || store_result_slowly(cx, type, v, result);
}

/* Whether `v` is a string or a bytevector that is returned for a `char *`, const or not. C then
 * gets a copy. */
bool is_text_result(const c_type *type, value v);

/* The bytes of such a result, in the collected heap, with a NUL after `size` of them. Returns NULL,
 * with a condition stored, on failure. */
const char *text_of_result(context *cx, value v, size_t *size);

#endif

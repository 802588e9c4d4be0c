/* A callback's result as C receives it, and the fallback that it returns in its place. */
#ifndef FFI_CALLBACK_FALLBACK_H
#define FFI_CALLBACK_FALLBACK_H

#include "ffi/callback/returned-text.h"
#include "ffi/callback/store-result.h"
#include "ffi/data/convert.h"
#include "ffi/types/signature.h"

/* Writes a value where a libffi closure puts its result. */
static inline bool store_result(context *cx, const c_type *type, value v, void *result) {
    if (LIKELY(c_is_integral(type) && type->size <= sizeof(ffi_arg))) {
        uint64_t bits;
        if (UNLIKELY(!c_integer_bits(cx, type, v, &bits))) {
            return false;
        }
        *(ffi_arg *)result = (ffi_arg)bits;
        return true;
    }
    return type->form == C_VOID || store_result_slowly(cx, type, v, result);
}

/* Plain bytes, so that a copy can outlive the world. Such a copy retains `lent`. */
typedef struct {
    size_t size;
    enum { FALLBACK_BYTES, FALLBACK_LENT_TEXT, FALLBACK_OWNED_TEXT } kind;
    loan *lent;
    value source; /* of the loan, which lasts as long as this does */
    _Alignas(FOSTER_GRANULE) char bytes[];
} fallback;

/* In the collected heap; or NULL if the value is no result of that signature. */
const fallback *make_fallback(context *cx, const c_type *type, const ffi_cif *cif, value v);

/* `declared` is NULL for zero. It works in any state. */
void give_fallback(const fallback *declared, const ffi_cif *cif, void *result);

#endif

/* A callback's *fallback*: the result that C gets when the call fails or cannot run. It is
 * converted to C in advance, so that giving it needs no Scheme. */
#ifndef FFI_CALLBACK_FALLBACK_H
#define FFI_CALLBACK_FALLBACK_H

#include "ffi/callback/returned-text.h"
#include "ffi/data/convert.h"
#include "ffi/types/signature.h"

/* A fallback is plain bytes, so that a trampoline's copy can outlive the world. Such a copy must
 * retain `const_text`. */
typedef struct fallback {
    size_t size;
    enum {
        FALLBACK_BYTES,      /* `bytes` is the result itself */
        FALLBACK_CONST_TEXT, /* for a const char *: C gets `const_text` */
        FALLBACK_OWNED_TEXT  /* for a char *: C gets a malloc'd copy of `bytes` */
    } kind;
    returned_text *const_text;
    value source; /* keeps `const_text` alive while this fallback is reachable */
    _Alignas(FOSTER_GRANULE) char bytes[];
} fallback;

/* Converts `v` to a fallback in the collected heap, for a callback whose result has that type.
 * Returns NULL, with a condition stored, if `v` does not suit. */
const fallback *make_fallback(context *cx, const c_type *type, const ffi_cif *cif, value v);

/* Stores the fallback as the call's result, or zero if `declared` is NULL. It works whether the
 * thread is managed or outside, and even with no world. */
void give_fallback(const fallback *declared, const ffi_cif *cif, void *result);

#endif

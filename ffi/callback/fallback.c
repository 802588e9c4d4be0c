/* Makes a callback's fallback, and gives it to C. */
#include "ffi/callback/fallback.h"

#include "ffi/callback/store-result.h"
#include "runtime/value/vector.h"
#include "runtime/value/work.h"

#include <stdlib.h>

static fallback *allocate_fallback(context *cx, size_t size) {
    fallback *made = allocate(cx, sizeof(fallback) + size);
    if (made != NULL) {
        made->size = size;
    }
    return made;
}

/* A returned_text lasts while its source object is alive and unchanged. The source here is a
 * private bytevector, since the program might change the original. */
static const fallback *make_const_text_fallback(context *cx, const char *text, size_t size) {
    const value source = make_bytevector(cx, text, size);
    fallback *made = source != FAILED ? allocate_fallback(cx, 0) : NULL;
    if (made == NULL || (made->const_text = returned_text_of(cx, source, text, size)) == NULL) {
        return NULL;
    }
    made->kind = FALLBACK_CONST_TEXT;
    made->source = source;
    returned_text_release(made->const_text);
    return made;
}

static const fallback *make_owned_text_fallback(context *cx, const char *text, size_t size) {
    fallback *made = allocate_fallback(cx, size + 1);
    if (made == NULL || !move_bytes(cx, made->bytes, text, size)) {
        return NULL;
    }
    made->kind = FALLBACK_OWNED_TEXT;
    return made;
}

const fallback *make_fallback(context *cx, const c_type *type, const ffi_cif *cif, value v) {
    if (is_text_result(type, v)) {
        size_t size;
        const char *text = text_of_result(cx, v, &size);
        return text == NULL ? NULL
                            : (type->to_const ? make_const_text_fallback
                                              : make_owned_text_fallback)(cx, text, size);
    }
    const bool collected =
        is_bytevector(v) || (is_c_pointer(v) && as_c_pointer(v)->extent.kind != MEMORY_FOREIGN);
    if (type->form == C_POINTER && collected) {
        wrong_type(cx, "a pointer to memory that is never collected", v);
        return NULL;
    }
    fallback *made = allocate_fallback(cx, result_size(cif));
    const bool stored =
        made != NULL && (c_has_members(type) ? c_store(cx, type, v, made->bytes, KEPT_BY_NOTHING)
                                             : store_result(cx, type, v, made->bytes));
    return stored ? made : NULL;
}

void give_fallback(const fallback *declared, const ffi_cif *cif, void *result) {
    if (result_size(cif) == 0) {
        return;
    }
    if (declared == NULL) {
        memset(result, 0, result_size(cif));
    } else if (declared->kind == FALLBACK_BYTES) {
        memcpy(result, declared->bytes, declared->size);
    } else if (declared->kind == FALLBACK_CONST_TEXT) {
        returned_text_retain(declared->const_text);
        *(const char **)result = returned_text_give(declared->const_text);
    } else {
        char *copy = malloc(declared->size);
        *(char **)result = copy != NULL ? memcpy(copy, declared->bytes, declared->size) : NULL;
    }
}

/* Makes an array of references for the host, whole or not at all. */
#include "ffi/embed/reference-array.h"

#include "runtime/value/vector.h"

#include <stdlib.h>

value give_references(context *cx, value items, foster_ref **out, size_t *count) {
    if (items == FAILED) {
        return FAILED;
    }
    const size_t length = vector_length(items);
    foster_ref *refs = calloc(length + 1, sizeof *refs);
    if (refs == NULL) {
        return out_of_memory(cx);
    }
    for (size_t made = 0; made < length; made++) {
        refs[made] = safepoint(cx) ? reference_make(cx, vector_ref(items, made)) : FOSTER_NONE;
        if (refs[made] == FOSTER_NONE) {
            references_release(cx, refs, made);
            free(refs);
            return FAILED;
        }
    }
    *out = refs;
    if (count != NULL) {
        *count = length;
    }
    return UNSPECIFIED;
}

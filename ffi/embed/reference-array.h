/* Gives the host many values at once, as an array of references. */
#ifndef FFI_EMBED_REFERENCE_ARRAY_H
#define FFI_EMBED_REFERENCE_ARRAY_H

#include "ffi/embed/reference.h"

/* Sets `out` to a malloc'd array that has a new reference to each of `items` and then FOSTER_NONE,
 * and `count`, unless it is NULL, to their number. `items` is a vector, or multiple values. On
 * failure it leaves both alone, and gives FAILED. FAILED passes through. */
value give_references(context *cx, value items, foster_ref **out, size_t *count);

#endif

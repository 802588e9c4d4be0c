/* A callback's results that lead to memory: what C is given, and how long that lasts. */
#ifndef FFI_CALLBACK_STORE_RESULT_H
#define FFI_CALLBACK_STORE_RESULT_H

#include "ffi/types/type.h"

/* For a result that is not void or a small integer. */
bool store_result_slowly(context *cx, const c_type *type, value v, void *result);

/* Whether C is given a copy of `v`, as a string or a bytevector returned for a `char *`. */
bool is_text_result(const c_type *type, value v);

/* That text, in the collected heap and with a NUL after `size` bytes; or NULL. */
const char *text_of_result(context *cx, value v, size_t *size);

#endif

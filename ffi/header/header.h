/* Reads a preprocessed header into a scope of its own. */
#ifndef FFI_HEADER_HEADER_H
#define FFI_HEADER_HEADER_H

#include "ffi/types/scope.h"

/* `text` and `expansions` are the bytevectors from the two runs of the preprocessor; see macros.h.
 * What cannot be read is declared with a problem. The same texts give the same scope, while that is
 * in use. It returns NULL after a failure. */
const c_scope *read_c_header(context *cx, value text, value expansions);

#endif

/* Reads a preprocessed header into a scope of its own. */
#ifndef FFI_HEADER_HEADER_H
#define FFI_HEADER_HEADER_H

#include "ffi/types/scope.h"

/* `text` and `expansions` are the bytevectors from the two runs of the preprocessor; see macros.h.
 * What cannot be read is declared with a problem. It returns the names of the library's own
 * constants, functions and variables, each once; or FAILED. */
value read_c_header(context *cx, c_scope *scope, value text, value expansions);

#endif

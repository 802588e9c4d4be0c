/* Evaluates the host's source text. */
#ifndef FFI_EMBED_EVALUATE_H
#define FFI_EMBED_EVALUATE_H

#include "ffi/embed/request.h"

/* Evaluates the forms in `source`, and returns the last one's value. The request must be a
 * top-level one. Scheme runs meanwhile, so the caller's C frame is not a root: only the result is
 * alive afterwards. `name` is the source's name, and may be NULL. */
value evaluate_text(context *cx, request *self, foster_ref environment, const char *name,
                    const char *source);

#endif

/* Calls host code that was written against the embedding API: a host procedure, or a hook. */
#ifndef FFI_EMBED_HOST_CALL_H
#define FFI_EMBED_HOST_CALL_H

#include "runtime/value/context.h"

typedef foster_status host_code(void *data);

/* Runs `body` as a foreign call, during which only `kept` and the running procedure's arguments
 * stay alive. Returns false, with a condition stored, if `body` returns a failure, or a callback's
 * failure was waiting for it to return. */
bool call_host(context *cx, host_code *body, void *data, value kept);

#endif

/* Calls host code that was written against the embedding API: a host procedure, or a hook. */
#ifndef FFI_EMBED_HOST_CALL_H
#define FFI_EMBED_HOST_CALL_H

#include "runtime/value/context.h"

typedef foster_status host_code(void *data);

/* Runs `body` as a foreign call, in which only `kept` and the running procedure's arguments stay
 * alive. False, with a condition stored, if it returns a failure or one was waiting for it. */
bool call_host(context *cx, host_code *body, void *data, value kept);

#endif

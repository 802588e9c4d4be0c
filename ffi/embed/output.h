/* Routes the standard output ports to the host's hook. */
#ifndef FFI_EMBED_OUTPUT_H
#define FFI_EMBED_OUTPUT_H

#include "runtime/value/sandbox.h"

#include <foster/foster.h>

/* Makes the running world's ports follow the hook as it is now. Call it outside. */
foster_status output_reroute(void);

/* Gives both of a sandbox's standard output ports to a function, or with NULL to the default. */
bool route_sandbox_output(context *cx, const sandbox *box, foster_output_hook *function,
                          void *data);

#endif

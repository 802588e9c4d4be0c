/* The host's procedures, as an image needs them: known by their environment and their name. */
#ifndef FFI_EMBED_PROCEDURE_H
#define FFI_EMBED_PROCEDURE_H

#include "runtime/value/context.h"

bool is_host_procedure(value v);

/* The environment in which the host procedure was defined. */
value home_of_host_procedure(value procedure);

/* Returns the procedure that the host has defined under that name. If there is none yet, returns an
 * *awaited* one, whose calls fail until the host defines it. */
value await_host_procedure(context *cx, value home, value name);

#endif

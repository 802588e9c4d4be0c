/* Tells what C has under a Scheme name, for help and for errors. */
#ifndef FFI_HEADER_DESCRIBE_H
#define FFI_HEADER_DESCRIBE_H

#include "runtime/value/context.h"

/* The world's hook `explain_unbound`. */
value explain_unbound_c_name(context *cx, value variable);

#endif

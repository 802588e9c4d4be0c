/* Lists the built-in libraries that users may import, and finds which one exports a name. */
#ifndef RUNTIME_COMPILE_CATALOGUE_H
#define RUNTIME_COMPILE_CATALOGUE_H

#include "runtime/value/context.h"

/* A new list of their names. */
value public_library_names(context *cx);

/* The name of a built-in library that exports the symbol, as a list; or #f. It loads nothing. */
value library_that_exports(context *cx, value name);

#endif

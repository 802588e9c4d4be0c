/* Import sets. */
#ifndef RUNTIME_COMPILE_IMPORT_H
#define RUNTIME_COMPILE_IMPORT_H

#include "runtime/compile/expander.h"

/* Binds the names of each of the import sets in `form`, which is (import set ...). */
bool import_all(expander *x, value form, value environment);

/* A new restricted environment that has the names of a list of import sets. */
value import_into_new(expander *x, value import_sets);

/* Binds every export of a library. */
bool import_library(expander *x, value which, value environment);

/* Where two standards give a name meanings that no one procedure can have, one *gives way* to any
 * other binding of the name, so that all the built-in libraries can be imported together. */
bool gives_way(value forced_binding);

/* What `name` is to mean in the environment, once that has imported `binding` under it. */
value prevailing_binding(context *cx, value environment, value name, value binding);

#endif

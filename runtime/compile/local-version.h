/* A few built-in variables would let the code of a restricted environment affect what lies outside
 * it. Such code is given a *local version* of each, which is made when the code first names it. */
#ifndef RUNTIME_COMPILE_LOCAL_VERSION_H
#define RUNTIME_COMPILE_LOCAL_VERSION_H

#include "runtime/value/context.h"

/* Whether `name` is a symbol that is in the array, which ends with NULL. */
bool is_named_among(value name, const char *const *names);

/* Whether a built-in library defines or promises the binding under one of those names, whatever its
 * importer calls it. The array ends with NULL. */
bool is_built_in_among(value binding, const char *const *names);

/* Whether the binding is `eval`, or a built-in procedure that gives an environment. */
bool is_evaluator(value binding);

/* The cell that code is to use in place of `variable`: usually that cell itself. The name was found
 * in `environment`. If a macro inserted the name, that may differ from `home`, the environment
 * whose code it is, or #f. FAILED passes through. */
value local_version(context *cx, value environment, value home, value variable);

#endif

/* The expander and the library system, as the floors above see them. Any thread may call these. */
#ifndef RUNTIME_COMPILE_COMPILE_H
#define RUNTIME_COMPILE_COMPILE_H

#include "runtime/compile/announce.h"
#include "runtime/compile/environment.h"
#include "runtime/compile/search.h"
#include "runtime/value/primitive.h"

/* Both arrays are static, and end with a NULL path or pointer. */
typedef struct {
    const primitive_definition *const *primitives;
    const builtin_source *sources;
    body_loader *load_body;
} builtins;

/* Makes (foster private primitives), from the primitives and the core syntax, and then the
 * interaction environment. */
bool compiler_start(context *cx, const builtins *provided);

/* Expands and lowers the top-level form that is the car of `holder`, to a procedure of no
 * arguments. Imports and macro definitions take effect now. `source_map` may be #f. */
value compile_form(context *cx, value holder, value environment, value source_map);

/* The same, but its expressions also see some variables, as of a frame: a list with (name value)
 * for each, or (name) for one that has no value. Its definitions are still the environment's. */
value compile_form_among(context *cx, value holder, value environment, value source_map,
                         value variables);

/* A new environment that has these imports, a list of import sets, and accepts no others. It
 * accepts definitions. */
value make_restricted_environment(context *cx, value import_sets);

/* The value that a library exports under a name, loading it if need be. For C code, so private
 * libraries are allowed: library_value(cx, "(foster private control)", "raise"). */
value library_value(context *cx, const char *library, const char *name);

#endif

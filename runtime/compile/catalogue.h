/* Lists the built-in libraries that users may import: R7RS-small's, the rest, and second names. */
#ifndef RUNTIME_COMPILE_CATALOGUE_H
#define RUNTIME_COMPILE_CATALOGUE_H

#include "runtime/value/context.h"

/* The paths of R7RS-small's libraries, and then NULL. */
extern const char *const r7rs_small_paths[];

/* Whether the path is that of one of R7RS-small's libraries other than (scheme r5rs), which repeats
 * what those export. */
bool is_r7rs_home(const char *path);

/* For a name that R7RS-large gives to a SRFI, the SRFI's path: "srfi/1.sld" for "scheme/list.sld".
 * Any other path is returned as it is. */
const char *resolve_large_name(const char *path);

/* A new list of the names of the built-in libraries that users may import. */
value public_library_names(context *cx);

/* The name of a built-in library that exports the symbol, as a list; or #f. It loads nothing. */
value library_that_exports(context *cx, value name);

#endif

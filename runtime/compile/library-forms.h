/* Turns a define-library form into a library. */
#ifndef RUNTIME_COMPILE_LIBRARY_FORMS_H
#define RUNTIME_COMPILE_LIBRARY_FORMS_H

#include "runtime/compile/library.h"
#include "runtime/compile/search.h"

/* Loads a library that is built in, or was found on the library path. */
library_loader load_library_source;

/* Reloads a user's library from its file, or loads it if this is the first time. */
bool reload_library(context *cx, value which);

void set_body_loader(body_loader *loader);

/* Expands the text of a built-in library in a new environment, for the boot image. It gives the
 * pair of that and the entries, which have not been run. */
value expand_builtin_body(context *cx, value which);

#endif

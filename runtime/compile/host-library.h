/* The libraries that the host provides. Each starts empty, and gains one variable at a time. Scheme
 * code can import one from its first export on, and can never replace it. */
#ifndef RUNTIME_COMPILE_HOST_LIBRARY_H
#define RUNTIME_COMPILE_HOST_LIBRARY_H

#include "runtime/value/context.h"

/* The host's library of that name, which is made if there is none. Making it does not let anything
 * import it. Fails if `name` is not a library's name. */
value host_library_named(context *cx, value name);

/* The host's library that has this environment, or #f. It takes no lock, and is light. */
value host_library_of(const context *cx, value environment);

/* Fails, and says why, if the library's name is built in, or belongs to a library in Scheme. */
bool check_host_library(context *cx, value which);

/* Fails, and says why, if `which`, a loaded library that is about to be replaced, is the host's. */
bool check_replaceable(context *cx, value which);

/* The library's cell for a name, which is the same before and after the name is exported. */
value host_variable(context *cx, value which, value name);

/* Gives the library's variable its value, and lets code import it. */
bool host_library_export(context *cx, value which, value name, value contents);

#endif

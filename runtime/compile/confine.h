/* What code in a restricted environment may reach: no more than its imports give it. */
#ifndef RUNTIME_COMPILE_CONFINE_H
#define RUNTIME_COMPILE_CONFINE_H

#include "runtime/compile/expander.h"

/* #t, #f or FAILED. A restricted environment may only if it imports a built-in procedure that opens
 * a file for reading. Any other environment may, and so may built-in code, whose home is #f. */
value may_read_files(context *cx, value environment);

/* Makes a new restricted environment a confined one, unless it may read files anyway. Returns the
 * environment, or FAILED. */
value confine_unless_it_reads(context *cx, value environment);

/* What `environment` makes in a confined environment: it has only those imports that `outer` has
 * too, and is in the same sandbox. */
value make_inner_environment(context *cx, value import_sets, value outer);

/* Carries out an import form in a sandbox's environment, which must have all that it imports. */
bool import_within(expander *x, value form, value environment);

#endif

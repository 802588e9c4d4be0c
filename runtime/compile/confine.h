/* What code in a restricted environment may reach: no more than its imports give it. */
#ifndef RUNTIME_COMPILE_SANDBOX_H
#define RUNTIME_COMPILE_SANDBOX_H

#include "runtime/value/context.h"

/* #t, #f or FAILED. A restricted environment may only if it imports a built-in procedure that opens
 * a file for reading. Any other environment may, and so may built-in code, whose home is #f. */
value may_read_files(context *cx, value environment);

/* Unless a new restricted environment may read files, binds each of eval, environment and their kin
 * that it imports to a version that cannot leave it. Returns the environment, or FAILED. */
value confine_evaluators(context *cx, value environment);

/* Takes from a new restricted environment each import that its maker lacks, and confines it. */
value confine_within(context *cx, value environment, value maker);

#endif

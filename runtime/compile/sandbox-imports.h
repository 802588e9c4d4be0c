/* Makes a sandbox's environment. Sandboxes with the same imports share one table of them, so that a
 * new one costs the same however much it imports. */
#ifndef RUNTIME_COMPILE_SANDBOX_IMPORTS_H
#define RUNTIME_COMPILE_SANDBOX_IMPORTS_H

#include "runtime/value/sandbox.h"

/* Makes the environment of a new sandbox, and returns it. `imports` is the UTF-8 text of import
 * sets, or NULL for the default. */
value make_sandbox_environment(context *cx, sandbox *box, const char *imports);

#endif

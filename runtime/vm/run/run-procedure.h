/* Runs a procedure to its end in the current activation. All calls from C into Scheme come here. */
#ifndef RUNTIME_VM_RUN_RUN_PROCEDURE_H
#define RUNTIME_VM_RUN_RUN_PROCEDURE_H

#include "runtime/value/context.h"

/* Calls the procedure, and gives its result or FAILED. The activation must not be running Scheme
 * code already, so a primitive uses call_procedure instead. An activation may run any number of
 * procedures, one after another. A FAILED procedure is passed through. The procedure runs as light
 * code, whatever the caller is. */
value run_procedure(context *cx, value procedure, const value *args, size_t count);

#endif

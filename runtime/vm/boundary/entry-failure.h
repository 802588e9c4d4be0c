/* Turns the failure of a call from C into a status for the C caller, and passes a callback's
 * failure on to the Scheme code that made the enclosing foreign call. */
#ifndef RUNTIME_VM_BOUNDARY_ENTRY_FAILURE_H
#define RUNTIME_VM_BOUNDARY_ENTRY_FAILURE_H

#include "runtime/value/context.h"
#include "runtime/vm/state/transfer.h"

typedef struct {
    foster_status status;
    value raised; /* for FOSTER_EXITED, exit's argument; for FOSTER_ESCAPED, #f */
    value trace;  /* the trace of the raise, or #f */
    bool report;  /* no handler will see the failure, and the failure hook has not yet been told */
} failure;

/* Gives the context's stored failure as a transfer, and leaves it stored. If the failure is an
 * abort, later polls no longer fail because of it. */
transfer stored_transfer(context *cx);

/* Describes a transfer as a C caller sees it. */
failure failure_by(const transfer *what);

/* Says why the current activation failed, after FAILED from run_procedure or from any other
 * function of the runtime. Call it once for each failure, since it also passes the failure on. */
failure entry_failure(context *cx);

#endif

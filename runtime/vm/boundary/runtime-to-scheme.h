/* Calls from the runtime's own C code into Scheme. */
#ifndef RUNTIME_VM_BOUNDARY_RUNTIME_TO_SCHEME_H
#define RUNTIME_VM_BOUNDARY_RUNTIME_TO_SCHEME_H

#include "runtime/value/condition.h"
#include "runtime/value/context.h"
#include "runtime/vm/state/entry-kind.h"

/* Opens the nested activation for such a call, which close_nested ends. `caller` is the frame
 * address of the function that makes it. NULL if it fails. */
struct activation *open_under_runtime(context *cx, entry_kind kind, const void *caller);

/* Runs a procedure in a nested activation, for a macro's transformer or a library's body, while
 * the caller's C frames stay roots. FAILED stands for a raise, an escape or an exit that left the
 * procedure; it goes on when the running primitive returns FAILED in its turn. */
value call_procedure(context *cx, value procedure, const value *args, size_t count);

/* The same with a deadline, on foster_clock. When that passes the call ends, through its winds, and
 * FAILED stands for an ordinary timed-out condition. */
value call_before(context *cx, value procedure, const value *args, size_t count, int64_t deadline);

/* After such a call has failed: gives a place to an error that built-in code raised without one. */
void place_raised(context *cx, position where);

#endif

/* Calls from the runtime's own C code into Scheme. */
#ifndef RUNTIME_VM_BOUNDARY_RUNTIME_TO_SCHEME_H
#define RUNTIME_VM_BOUNDARY_RUNTIME_TO_SCHEME_H

#include "runtime/value/condition.h"
#include "runtime/value/context.h"
#include "runtime/vm/state/entry-kind.h"

/* Opens a nested activation for a call from the runtime's C code; close_nested ends it. `caller` is
 * the frame address of the function that makes the call. NULL, with a condition stored, on
 * failure. The caller must not be light, since the copy of its C frames may have stale words. */
struct activation *open_under_runtime(context *cx, entry_kind kind, const void *caller);

/* Runs a procedure, such as a macro's transformer or a library's body, in a nested activation. The
 * caller's C frames stay roots meanwhile. A result of FAILED means that a raise, an escape or an
 * exit left the procedure. That transfer continues when the running primitive returns FAILED
 * too. Light code may call it, but waits for any collection, before and after. */
value call_procedure(context *cx, value procedure, const value *args, size_t count);

/* As call_procedure, with a deadline on foster_clock. When the deadline passes, the call runs its
 * dynamic-wind cleanups and ends, and the result is FAILED, with an ordinary timed-out condition as
 * the failure. */
value call_before(context *cx, value procedure, const value *args, size_t count, int64_t deadline);

/* After call_procedure has failed: if built-in code raised an error that has no source position,
 * sets the error's position to `where`. */
void place_raised(context *cx, position where);

#endif

/* Calls from the host into Scheme: a callback, or a function of the embedding API.
 *
 *     context *cx;
 *     foster_status status = host_enter(&cx, __builtin_frame_address(0), ENTRY_CALL);
 *     ... in a function that is not inlined, so that the collector scans its locals:
 *         value result = run_procedure(cx, procedure, args, count);
 *         if (result == FAILED) { ... entry_failure(cx) ... }
 *     host_leave(cx);
 */
#ifndef RUNTIME_VM_BOUNDARY_HOST_TO_SCHEME_H
#define RUNTIME_VM_BOUNDARY_HOST_TO_SCHEME_H

#include "runtime/vm/boundary/entry-failure.h"
#include "runtime/vm/run/run-procedure.h"
#include "runtime/vm/state/entry-kind.h"

/* Adopts the calling thread if need be, makes it managed, and opens an entry. The C stack below
 * `span_base` is scanned from then on. Fails, and leaves the thread outside, if no world is running
 * or for want of C stack or memory. A callback enters as light code; any other kind of entry waits
 * for a collection that is under way. */
foster_status host_enter(context **cx, const void *span_base, entry_kind kind);

/* Closes the entry, and leaves the thread outside. */
void host_leave(context *cx);

/* Whether the caller is host code that runs under a foreign call. Call it while the thread is
 * outside. */
bool inside_entry(void);

#endif

/* The VM's side of the C boundary: entries from the host, and calls out to it.
 *
 *     context *cx;
 *     activation *entry;
 *     foster_status status = host_enter(&cx, &entry, __builtin_frame_address(0), ENTRY_CALLBACK);
 *     ... in a function that is not inlined, so that its locals lie in the span:
 *         value result = activation_run(cx, entry, procedure, args, count);
 *         if (result == FAILED) { ... entry_failure(cx, entry) ... }
 *     host_leave(cx);
 */
#ifndef RUNTIME_VM_BOUNDARY_HOST_TO_SCHEME_H
#define RUNTIME_VM_BOUNDARY_HOST_TO_SCHEME_H

#include "runtime/value/context.h"
#include "runtime/vm/state/crossing.h"

/* Adopts the calling thread if need be, makes it managed, and opens an activation. Fails, leaving
 * the thread outside, if no world is running, or for want of C stack or memory. */
foster_status host_enter(context **cx, activation **entry, const void *span_base, entry_kind kind);

/* Closes the entry, and leaves the thread outside. */
void host_leave(context *cx);

/* Whether the caller is host code under a foreign call. Call it outside. */
bool inside_entry(void);

/* Calls a procedure. An entry may make any number of calls, one after another. */
value activation_run(context *cx, activation *entry, value procedure, const value *args,
                     size_t count);

/* Keeps a value or a heap pointer alive until the entry closes or keeps another. */
void activation_keep(activation *entry, value kept);

typedef struct {
    foster_status status;
    value raised; /* for FOSTER_EXITED, exit's argument; for FOSTER_ESCAPED, #f */
    value trace;  /* where it was raised, or #f */
    bool report;  /* no handler will see it, and the failure hook has not yet heard of it */
} failure;

/* These two look at the stored failure, and leave it stored. After the first, polls no longer fail
 * for an abort that it holds. */
struct transfer stored_transfer(context *cx);
failure failure_by(const struct transfer *what);

/* Says why an entry failed, after FAILED from activation_run or from any other function of the
 * runtime. Call it once: it is what passes a callback's failure on to the foreign call. */
failure entry_failure(context *cx, activation *entry);

/* From a native or a primitive: leaves managed to call the host. Until foreign_call_end, no C
 * frame is a root. Only the running procedure, its arguments and `kept` stay alive. Under an
 * `event_loop`, each callback stands alone. */
void foreign_call_begin(context *cx, foreign_call *call, value kept, bool event_loop);

/* Becomes managed again, and leaves errno alone. On a fiber this may be another thread than before,
 * so the caller uses no thread-local, nor errno, both before and after in one function. False means
 * that a raise, an escape or an exit was waiting for the call to return: the caller returns FAILED,
 * and it goes on from there. */
bool foreign_call_end(context *cx, const foreign_call *call);

#endif

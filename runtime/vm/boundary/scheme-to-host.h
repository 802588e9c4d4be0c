/* Foreign calls: how a primitive or a foreign function leaves the VM to run the host's code. */
#ifndef RUNTIME_VM_BOUNDARY_SCHEME_TO_HOST_H
#define RUNTIME_VM_BOUNDARY_SCHEME_TO_HOST_H

#include "runtime/vm/state/activation.h"

/* Takes the thread outside. `call` must lie in the caller's own C frame. Until foreign_call_end no
 * C frame is a root: only the running procedure, its arguments and `kept` stay alive. If the call
 * is an event loop, the callbacks under it are independent of the caller, and their failures do not
 * reach the caller. */
void foreign_call_begin(context *cx, foreign_call *call, value kept, bool is_event_loop);

/* Makes the thread managed again, as light as it was, and leaves errno alone. False means that a
 * callback under the call failed, and that its failure is now stored: the caller then returns
 * FAILED.
 *
 * On a fiber, the call may end on a different thread. Compilers cache the address of a
 * thread-local, errno included, so a function must not use a thread-local both before and after the
 * call. */
bool foreign_call_end(context *cx, const foreign_call *call);

#endif

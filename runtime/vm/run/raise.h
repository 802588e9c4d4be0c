/* What follows a failure: its handlers are called, or the activation unwinds and ends early. */
#ifndef RUNTIME_VM_RUN_RAISE_H
#define RUNTIME_VM_RUN_RAISE_H

#include "runtime/vm/run/step.h"

/* Calls the procedure on top of the frame that has stopped in mid-instruction. If the call returns,
 * that frame tries its instruction again. */
step trap(vm_entry *entry, value procedure, const value *args, size_t count);

/* Serves STEP_FAIL: calls the handlers of a raise, completes an escape that has reached its
 * activation, or else starts to end the activation. */
step handle_failure(vm_entry *entry);

/* Ends the current activation, whose cleanups have run, and passes on its `ending` transfer. */
step leave_activation(vm_entry *entry);

/* Gives the transfer that continues in the parent after `what` has ended the activation `self`.
 * That is `what` itself, except for an abort that was meant to stop at `self`, as when `self` set
 * the deadline. Such an abort becomes an ordinary raise, which the parent's handlers can catch. But
 * if the parent's own deadline has also passed, the abort continues, now for that deadline. */
transfer passed_outward(const activation *self, transfer what);

#endif

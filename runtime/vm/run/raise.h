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

/* The transfer that the parent sees when `what` ends this activation. An abort that was meant to
 * end nothing further out becomes an ordinary raise, unless the parent's own deadline has passed
 * meanwhile. */
transfer passed_outward(const activation *self, transfer what);

#endif

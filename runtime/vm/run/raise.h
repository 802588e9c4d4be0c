/* What follows a failure: a raise, or the early end of an activation. */
#ifndef RUNTIME_VM_RUN_RAISE_H
#define RUNTIME_VM_RUN_RAISE_H

#include "runtime/vm/run/step.h"

/* Calls the procedure on top of the frame that stopped, which tries its instruction again when the
 * call returns. */
step trap(vm_entry *vm, value procedure, const value *args, size_t count);

/* For STEP_FAIL. */
step handle_failure(vm_entry *vm);

/* Ends the current activation, whose winds have run, by its `ending`. */
step leave_activation(vm_entry *vm);

/* What a transfer that ends this activation means to its parent. An abort goes on if the parent's
 * own deadline has passed meanwhile. */
transfer passed_outward(const activation *self, transfer what);

#endif

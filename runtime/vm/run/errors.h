/* The errors that instructions raise themselves. Each stores a condition, and gives STEP_FAIL. */
#ifndef RUNTIME_VM_RUN_ERRORS_H
#define RUNTIME_VM_RUN_ERRORS_H

#include "runtime/vm/run/step.h"

step fail_unbound(vm_entry *entry, value variable);

/* Fails the use of a local variable whose definition has not yet run. */
step fail_uninitialised(vm_entry *entry, value name);

/* Fails when `values` is not the `wanted` number of values. */
step fail_value_count(vm_entry *entry, value values, size_t wanted);

/* Fails a call with `count` arguments, when no clause of the closure takes that many. */
step fail_argument_count(vm_entry *entry, const code *body, size_t count);

#endif

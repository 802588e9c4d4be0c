/* The slow paths of single instructions. Each starts from a saved state. */
#ifndef RUNTIME_VM_RUN_INLINED_PRIMITIVE_H
#define RUNTIME_VM_RUN_INLINED_PRIMITIVE_H

#include "runtime/vm/run/step.h"

/* Has an inlined primitive do the instruction's work. */
step fall_back(vm_entry *vm);

/* A poll has found a request. STEP_RUN goes on with the same instruction. */
step serve_poll(vm_entry *vm);

step fail_unbound(vm_entry *vm, value name);
step fail_uninitialised(vm_entry *vm, value name);
step fail_value_count(vm_entry *vm, value values, size_t wanted);

#endif

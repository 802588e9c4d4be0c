/* The slow path of an instruction that stands for a primitive, such as OP_ADD or OP_CAR. */
#ifndef RUNTIME_VM_RUN_INLINED_PRIMITIVE_H
#define RUNTIME_VM_RUN_INLINED_PRIMITIVE_H

#include "runtime/vm/run/step.h"

/* Runs the current instruction by calling its primitive, which also raises its errors. */
step call_inlined_primitive(vm_entry *entry);

/* For when that primitive has failed: blames it for the stored condition. */
step fail_inlined_primitive(vm_entry *entry);

#endif

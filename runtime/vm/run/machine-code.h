/* The interpreter's side of running machine code. */
#ifndef RUNTIME_VM_RUN_MACHINE_CODE_H
#define RUNTIME_VM_RUN_MACHINE_CODE_H

#include "runtime/native/exit/detours.h"
#include "runtime/native/exit/routines.h"
#include "runtime/vm/run/step.h"

extern const vm_routines routines_for_machine_code;

/* Runs the machine code at `address` until it leaves; detours.h says what it gives then. */
static inline value run_machine_code(activation *self, const foster_thread *thread, value *fp,
                                     const void *address, value first) {
    return (value)machine_enter(fp, self, (foster_thread *)thread, address, bits_of(first));
}

/* The step that follows an outcome of run_machine_code that is not a returned value. */
step after_machine_code(vm_entry *entry, value outcome);

#endif

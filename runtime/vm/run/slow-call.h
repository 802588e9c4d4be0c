/* The slow paths of calls and returns, and the loop that runs the VM's slow paths in turn. */
#ifndef RUNTIME_VM_RUN_SLOW_CALL_H
#define RUNTIME_VM_RUN_SLOW_CALL_H

#include "runtime/value/record.h"
#include "runtime/vm/run/step.h"

/* Serves STEP_CALL, for any kind of procedure. */
step call_saved_window(vm_entry *entry);

/* Acts on what the primitive in the window has returned: a result, FAILED or CONTROLLING. */
step after_primitive(vm_entry *entry, value result);

/* Serves `next`, and each step that follows from it. True if they end in STEP_RUN. */
bool take_steps(vm_entry *entry, step next);

/* For a sandbox's procedure that code outside the sandbox has called: runs the top frame, which has
 * just begun, inside the sandbox, and returns from it. */
step run_frame_in_sandbox(vm_entry *entry, sandbox *box);

#endif

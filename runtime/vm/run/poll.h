/* What the interpreter does when its poll finds a request. */
#ifndef RUNTIME_VM_RUN_POLL_H
#define RUNTIME_VM_RUN_POLL_H

#include "runtime/vm/run/step.h"

/* Stops at a safepoint, and then serves the requests that only the interpreter can serve. STEP_RUN
 * means that the instruction which polled continues from where it is. */
step serve_poll(vm_entry *entry);

#endif

/* Reports the VM's roots to the collector. */
#ifndef RUNTIME_VM_STACK_ROOTS_H
#define RUNTIME_VM_STACK_ROOTS_H

#include "runtime/vm/state/vm-thread.h"

/* Reports the roots of a thread and of the entries on its own stack. Of a Scheme frame, only the
 * live registers that point to the heap are reported; the dead registers are cleared. */
void push_thread_roots(const vm_thread *thread);

/* Reports the roots of every entry in the fiber table, in the same way as push_thread_roots. */
void push_fiber_roots(void);

#endif

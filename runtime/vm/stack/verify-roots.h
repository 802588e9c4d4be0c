/* The VM's part of verify mode, which checks the roots at each collection. */
#ifndef RUNTIME_VM_STACK_VERIFY_ROOTS_H
#define RUNTIME_VM_STACK_VERIFY_ROOTS_H

#include "runtime/vm/state/vm-thread.h"

/* Checks the Scheme frames and the main value fields of a thread and of its entries, including the
 * entries on fibers that last ran on that thread. Logs the invalid values, and returns their
 * number. */
size_t verify_thread_roots(const vm_thread *thread);

#endif

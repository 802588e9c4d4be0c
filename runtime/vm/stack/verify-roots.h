/* The VM's part of the verify mode. */
#ifndef RUNTIME_VM_STACK_VERIFY_ROOTS_H
#define RUNTIME_VM_STACK_VERIFY_ROOTS_H

#include "runtime/vm/state/vm-thread.h"

/* Checks each value that push_thread_roots would report, logs the bad ones, and counts them. */
size_t verify_thread_roots(const vm_thread *thread);

#endif

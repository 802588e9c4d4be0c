/* A thread's roots, for the collector. */
#ifndef RUNTIME_VM_STACK_ROOTS_H
#define RUNTIME_VM_STACK_ROOTS_H

#include "runtime/vm/state/vm-thread.h"

/* Of its Scheme frames, only the live registers that point to the heap are reported. */
void push_thread_roots(const vm_thread *thread);

/* The same of all entries on fibers. */
void push_fiber_roots(void);

#endif

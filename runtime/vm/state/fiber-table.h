/* The table of the open entries that are on fibers. Such an entry belongs to no thread: a fiber
 * that is in a foreign call may resume on any thread, and may outlive the thread that it began on.
 * So these entries are looked up by the address of their C frames.
 *
 * A signal stack counts as a fiber. A thread's own stack also counts as a fiber if its bounds are
 * unknown. */
#ifndef RUNTIME_VM_STATE_FIBER_TABLE_H
#define RUNTIME_VM_STATE_FIBER_TABLE_H

#include "runtime/vm/state/vm-thread.h"

/* The next four functions take the table's locks. Each acquisition is a safepoint, but there is no
 * safepoint while a list is being read or changed. */
void add_fiber_entry(vm_entry *entry);
void remove_fiber_entry(const vm_entry *entry);

/* Given the address `here` of a C frame on a fiber, finds the activation whose foreign call
 * encloses that frame. NULL if there is none. */
activation *find_caller_on_fiber(const vm_thread *thread, const char *here);

/* As orphan_children, for an activation of an entry on a fiber: detaches the entries that still
 * have it as their parent. */
void orphan_on_fiber(activation *parent);

/* The remaining functions take no lock. Their caller holds the other threads, or is the
 * collector. */

void add_fiber_entry_while_held(vm_entry *entry);

/* Iterates over the table: gives the first entry if `previous` is NULL, and NULL after the last. */
vm_entry *next_fiber_entry(const vm_entry *previous);

/* Iterates in the same way over a thread's open entries: first those on its own stack, and then
 * those on the fibers that last ran on that thread. */
vm_entry *next_entry_of(const vm_thread *thread, const vm_entry *previous);

#endif

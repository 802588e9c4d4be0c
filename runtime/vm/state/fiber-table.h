/* The open entries that are on fibers. They belong to no thread, since a fiber that is in a foreign
 * call may go on in any, and may outlive the one that it began in. So they are found by address.
 *
 * A signal stack counts as a fiber, and so does a thread's own stack if its bounds are unknown. */
#ifndef RUNTIME_VM_STATE_FIBER_TABLE_H
#define RUNTIME_VM_STATE_FIBER_TABLE_H

#include "runtime/vm/state/vm-thread.h"

/* These four are safepoints, but only before they look at anything. */
void add_fiber_entry(vm_entry *entry);
void remove_fiber_entry(const vm_entry *entry);

/* The activation whose foreign call a fiber's C frame at `here` lies under, or NULL. */
activation *find_caller_on_fiber(const vm_thread *thread, const char *here);

/* Cuts loose the entries that still name this activation, of an entry on a fiber, as their parent.
 */
void orphan_on_fiber(activation *parent);

/* The rest are for a caller that holds the other threads, or is the collector. */

void add_fiber_entry_while_held(vm_entry *entry);

/* The first given NULL, and NULL after the last. */
vm_entry *next_fiber_entry(const vm_entry *previous);

/* The same of a thread's open entries: those on its own stack, and then those on the fibers that
 * last ran on it. */
vm_entry *next_entry_of(const vm_thread *thread, const vm_entry *previous);

#endif

/* Moves an entry on a fiber from thread to thread. The entry carries its frames, handlers,
 * parameters and deadlines with it. This module moves what is tied to a thread: bindings of
 * GC-inhibit, and the ownership of mutexes. */
#ifndef RUNTIME_VM_BOUNDARY_FIBER_MIGRATION_H
#define RUNTIME_VM_BOUNDARY_FIBER_MIGRATION_H

#include "runtime/vm/state/vm-thread.h"

/* Call this as a foreign call begins. If the entry is on a fiber, undoes its bindings of
 * GC-inhibit, since no other thread could undo them later. A safepoint. */
void prepare_to_migrate(const vm_entry *entry);

/* Call this as a foreign call ends, if the entry is on a fiber or the thread may have changed.
 * Makes the calling thread managed, adopting it if need be, makes the entry that thread's current
 * entry, and binds GC-inhibit again. */
void migrate_to_this_thread(vm_entry *entry, bool is_light);

/* Assigns an entry on a fiber, and the entries that enclose it, to the thread that now runs it.
 * That thread becomes the owner of the mutexes that those entries have locked. Call this when the
 * entry opens or resumes. A safepoint. */
void take_over_outer_entries(vm_entry *entry);

/* Hands the mutexes that a closing entry on a fiber has locked to the enclosing entry. If there is
 * no such entry, the mutexes stay with the thread that owns them now. */
void pass_mutexes_outward(vm_entry *entry);

/* Serves REQUEST_UNINHIBIT: undoes the thread's `stale_inhibitions`. A safepoint. */
void drop_stale_inhibitions(vm_thread *thread);

#endif

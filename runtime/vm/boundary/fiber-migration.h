/* Moves an entry on a fiber from thread to thread. Its frames, handlers, parameters and deadlines
 * are its own already; this sees to what it has of a thread's. */
#ifndef RUNTIME_VM_BOUNDARY_FIBER_MIGRATION_H
#define RUNTIME_VM_BOUNDARY_FIBER_MIGRATION_H

#include "runtime/vm/state/vm-thread.h"

/* As a foreign call begins: on a fiber, unbinds GC-inhibit, which only this thread could. A
 * safepoint. */
void prepare_to_migrate(const vm_entry *entry);

/* As it ends, on a fiber or on another thread than it began on: makes the calling thread managed,
 * adopting it if need be, and the entry that thread's current one. */
void migrate_to_this_thread(vm_entry *entry);

/* For an entry that has begun or gone on under foreign calls on a fiber: those calls' entries, and
 * the mutexes that they keep, now belong to its thread. A safepoint. */
void take_over_outer_entries(vm_entry *entry);

/* For an entry on a fiber that is closing: the one outside it keeps its mutexes, if there is one.
 */
void pass_mutexes_outward(vm_entry *entry);

/* For REQUEST_UNINHIBIT. A safepoint. */
void drop_stale_inhibitions(vm_thread *thread);

#endif

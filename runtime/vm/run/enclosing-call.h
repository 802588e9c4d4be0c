/* Finds the foreign call that an entry from C runs under. Open entries need not be nested: fibers
 * take turns, and a longjmp abandons a foreign call. All of these are for managed code. */
#ifndef RUNTIME_VM_RUN_ENCLOSING_CALL_H
#define RUNTIME_VM_RUN_ENCLOSING_CALL_H

#include "runtime/vm/state/state.h"

/* The activation whose foreign call the C frame at `here` lies under, or NULL. One that was set
 * aside may be a fiber's that has come back, and counts only once it is confirmed. A safepoint. */
activation *find_calling_activation(const vm_thread *thread, const char *here);

/* Addresses alone can mislead: a dead frame may lie untouched above a later entry, and a fiber's
 * stack inside the thread's own. This asks the unwinder, and so is for failures only. */
bool confirm_caller(vm_thread *thread, const activation *caller, const char *here);

/* Its parent; or NULL, and then it has none from now on, if that proves not to enclose it. */
activation *confirm_parent(vm_thread *thread, activation *self);

/* Closes the entries that were set aside, and whose C frames are gone for certain. The current one
 * must be open. */
void reclaim_abandoned(vm_thread *thread);

/* Sets aside the entries whose foreign calls an entry at `here` shows to be abandoned. */
void set_aside_abandoned(vm_thread *thread, const char *here);

/* Whether an entry at `here` would go deeper into a stack of unknown size than is safe. */
bool exhausts_fiber(const activation *caller, const char *here);

/* Undoes the setting aside of one whose foreign call was not abandoned after all. */
void wake_entry(vm_entry *vm);

#endif

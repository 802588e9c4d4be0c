/* Finds the foreign call that a new entry runs under, if there is any.
 *
 * That is not always the thread's latest foreign call: fibers take turns, and a longjmp or a C++
 * exception may have *abandoned* a foreign call, which then never returns. An entry whose call
 * seems abandoned is made *dormant* rather than closed, since it may be on a fiber that will come
 * back.
 *
 * The caller of each function here is managed. `here` is an address in one of its C frames. */
#ifndef RUNTIME_VM_RUN_ENCLOSING_CALL_H
#define RUNTIME_VM_RUN_ENCLOSING_CALL_H

#include "runtime/vm/state/vm-thread.h"

/* Whether the C frame that made the activation's foreign call has been reused. This reads a frame
 * that may be dead, though it is still on this thread's stack. */
__attribute__((no_sanitize("address", "thread"))) static inline bool
is_overwritten(const activation *self) {
    return self->state.foreign.call->caller != self;
}

/* Whether the activation is making a foreign call, and a C frame at `here` gives no sign that the
 * call has been abandoned. Both must be on the thread's own stack. */
static inline bool seems_to_enclose(const activation *self, const char *here) {
    return foreign_call_address(self) > (uintptr_t)here && !is_overwritten(self);
}

/* The activation whose foreign call seems to enclose `here`, judging by addresses; or NULL. If that
 * activation's entry is dormant, trust the result only once confirm_caller agrees. A safepoint. */
activation *find_calling_activation(const vm_thread *thread, const char *here);

/* Asks the C unwinder whether `here` really lies under that activation's foreign call. Addresses
 * can mislead: a dead frame may lie untouched above a later entry, and a fiber's stack may lie
 * inside the thread's own. This is slow, so it is for failures and other rare cases. */
bool confirm_caller(vm_thread *thread, const activation *caller, const char *here);

/* Gives the activation's parent. If the parent is in a foreign call, first confirms with the C
 * unwinder that the activation really runs under that call. If the check fails, detaches the
 * activation from the parent, and gives NULL. */
activation *confirm_parent(vm_thread *thread, activation *self);

/* Makes dormant the entries whose foreign calls, as seen from `here`, have been abandoned. */
void make_abandoned_dormant(vm_thread *thread, const char *here);

/* Reopens a dormant entry whose foreign call was not abandoned after all, and the dormant entries
 * that enclose it. */
void wake_entry(vm_entry *entry);

/* Closes the dormant entries whose C frames have been overwritten, and so are gone for certain. The
 * thread's current entry must be open. */
void reclaim_abandoned(vm_thread *thread);

/* Whether an entry at `here` would go deeper than is safe into a fiber's stack of unknown size. */
bool exhausts_fiber(const activation *caller, const char *here);

#endif

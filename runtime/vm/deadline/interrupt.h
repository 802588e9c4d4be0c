/* Interrupts, by which one thread stops another's running code or has it call a thunk.
 *
 * An interrupt is a deadline that has already passed for every activation of the thread. So it
 * aborts them as a deadline does, but the status is FOSTER_INTERRUPTED. */
#ifndef RUNTIME_VM_DEADLINE_INTERRUPT_H
#define RUNTIME_VM_DEADLINE_INTERRUPT_H

#include "runtime/vm/state/vm-thread.h"

/* Interrupts what the thread with that id is running. False if it has no open entry, or is gone. */
bool interrupt_thread(context *cx, uint64_t id);

/* Has the thread with that id call the thunk, between two instructions of the Scheme code that it
 * is running or next runs. A thunk that is queued there already is not added again. One thunk may
 * begin while another runs. The result is #t, #f if the thread is gone, or FAILED. */
value interrupt_thread_with(context *cx, uint64_t id, value thunk);

/* Whether interrupt_thread_with has queued a thunk for the calling thread. If so, a primitive that
 * would block returns to Scheme instead, so that the thunk can run. */
bool has_waiting_thunks(const context *cx);

/* The caller of the remaining functions must hold the other threads. */

/* Interrupts all of the thread's open entries. */
void interrupt_held_thread(const vm_thread *other);

/* These two functions mark activations as interrupted: all those of an entry, or a single one. The
 * mark takes effect when the caller gives the entry's thread REQUEST_ALARM, or else when the
 * entry's foreign call returns. `depth` is the depth of the outermost activation that is to end. */
void interrupt_entry(const vm_entry *entry);
void interrupt_activation(activation *self, uint32_t depth);

#endif

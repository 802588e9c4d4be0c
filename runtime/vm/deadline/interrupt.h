/* Stops running code from outside it. No handler can catch these: the entry ends, through its
 * winds, with FOSTER_TIMED_OUT or FOSTER_INTERRUPTED. */
#ifndef RUNTIME_VM_DEADLINE_INTERRUPT_H
#define RUNTIME_VM_DEADLINE_INTERRUPT_H

#include "runtime/vm/boundary/host-to-scheme.h"

/* Never zero, and never used for a second thread. */
uint64_t context_id(const context *cx);

/* These three are for a caller that holds the other threads. The first gives NULL if that one is
 * gone. The last leaves it to the caller to give the entry's thread REQUEST_ALARM. */
struct vm_thread *find_thread(uint64_t id);
void interrupt_held_thread(const struct vm_thread *other);
struct vm_entry;
void interrupt_entry(const struct vm_entry *vm);

/* Interrupts what that thread is running now. False if it has no open entry, or is gone. */
bool interrupt_thread(context *cx, uint64_t id);

/* Has that thread call the thunk between two steps of the Scheme code that it runs now, or runs
 * next, unless that thunk is waiting there already. One may begin while another runs. The result is
 * #t, #f if the thread is gone, or FAILED. */
value interrupt_thread_with(context *cx, uint64_t id, value thunk);

/* Whether such a thunk waits. A primitive that would block returns to Scheme instead. */
bool has_waiting_thunks(const context *cx);

/* The world's hooks. */
bool serve_requests(context *cx, uint32_t requests);
int64_t current_deadline(const context *cx);

#endif

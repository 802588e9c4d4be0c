/* The *gate*, which keeps threads from blocking on bdwgc's lock for the length of a collection.
 *
 * A thread that wants memory passes the gate before it begins an access. The collector thread
 * closes the gate before it collects, and waits for those who have passed. So a thread either gets
 * bdwgc promptly, or learns at once that it cannot, and can turn to the reserve (heap/reserve.h).
 */
#ifndef THREADS_BDWGC_GATE_H
#define THREADS_BDWGC_GATE_H

#include <stdbool.h>
#include <stdint.h>

/* Passes the gate, unless it is closed. A thread that has passed calls gate_leave soon. */
bool gate_enter(void);
void gate_leave(void);

bool gate_is_closed(void);

/* For the collecting thread, outside. gate_open says whether any thread was waiting. */
void gate_close(void);
bool gate_open(void);

/* To wait at a closed gate, read gate_changes, find that nothing else will do, and pass what was
 * read to gate_await_change, outside. That returns when the gate has opened, gate_wake_waiters has
 * been called, or `deadline` has passed. */
uint32_t gate_changes(void);
void gate_await_change(uint32_t seen, int64_t deadline);
void gate_wake_waiters(void);

/* In the child of a fork: forgets the threads that had passed. */
void gate_after_fork(void);

#endif

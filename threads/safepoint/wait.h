/* Interruptible waits. <foster/threads-inline.h> declares the rest of wait.c. */
#ifndef THREADS_SAFEPOINT_WAIT_H
#define THREADS_SAFEPOINT_WAIT_H

/* In the child of a fork: empties the wait queues, since every waiter has vanished. */
void wait_after_fork(void);

#endif

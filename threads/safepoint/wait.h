/* Waits that a request can end. */
#ifndef THREADS_SAFEPOINT_WAIT_H
#define THREADS_SAFEPOINT_WAIT_H

/* In the child of a fork, where every waiter has vanished. */
void wait_after_fork(void);

#endif

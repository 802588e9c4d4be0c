/* The library's own ways to take a foster_lock. foster_lock_release releases one however it was
 * taken. */
#ifndef THREADS_SAFEPOINT_LOCK_H
#define THREADS_SAFEPOINT_LOCK_H

#include <foster/threads-inline.h>

/* Whether some thread owns the lock just now. */
bool lock_is_taken(const foster_lock *lock);

/* Takes the lock if it is free, and says whether it did. It never waits. */
bool lock_try(foster_lock *lock);

/* Takes the lock, sleeping if need be. The caller is outside; managed code uses
 * foster_lock_acquire. */
void lock_acquire_outside(foster_lock *lock);

/* In the child of a fork: makes every lock free. */
void locks_after_fork(void);

#endif

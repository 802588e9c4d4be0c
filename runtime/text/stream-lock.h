/* The lock of a stream. Its owner may wait for a device without end, so unlike a foster_lock, a
 * wait for it ends at an interrupt or a deadline. */
#ifndef RUNTIME_TEXT_STREAM_LOCK_H
#define RUNTIME_TEXT_STREAM_LOCK_H

#include "runtime/value/context.h"

/* All zeroes is unlocked. It does not nest. */
typedef struct {
    _Atomic uint32_t word;
} stream_lock;

/* False means an interrupt, with the condition stored. */
bool stream_lock_acquire(context *cx, stream_lock *lock);
void stream_lock_release(stream_lock *lock);

/* Takes the lock if it is free, for a few instructions that do not allocate, poll or wait. Light
 * code may do so. No waiter changes the word meanwhile, so a plain store releases it. */
bool stream_lock_try_briefly(stream_lock *lock);

static inline void stream_lock_release_brief(stream_lock *lock) {
    atomic_store_explicit(&lock->word, 0, memory_order_release);
}

/* Frees every one, in the child of a fork. */
void stream_locks_after_fork(void);

#endif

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

/* Frees every one, in the child of a fork. */
void stream_locks_after_fork(void);

#endif

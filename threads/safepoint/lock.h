/* Locks and signals for threads that are outside. All zeroes is a valid state of each. */
#ifndef THREADS_SAFEPOINT_LOCK_H
#define THREADS_SAFEPOINT_LOCK_H

#include <foster/threads-inline.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND };

/* How long one thread waits for another before it says so in the log. */
enum { STALL_TIME = 2000 * MILLISECOND };

bool lock_is_taken(const foster_lock *lock);

/* foster_lock_release ends both. */
bool lock_try(foster_lock *lock);
void lock_acquire_outside(foster_lock *lock);

/* In the child of a fork: frees every lock there is. */
void locks_after_fork(void);

/* Counts changes to some state. A waiter reads `count`, looks at the state, and then sleeps unless
 * the count has moved. */
typedef struct {
    _Atomic uint32_t count, sleepers;
} event_count;

void event_count_wait(event_count *b, uint32_t seen, int64_t deadline);
void event_count_signal(event_count *b);

void sleep_until(int64_t deadline);

#endif

/* foster_lock: a one-word mutex, built on the system's wait for a word. Managed code steps outside
 * to wait for one, so a blocked thread never delays a collection. */
#include "threads/safepoint/lock.h"

#include "threads/safepoint/span.h"

enum { LOCK_SPINS = 100 };

/* The word of a taken lock has two flags in its low bits, and above them the generation in which
 * the lock was taken. A lock from an earlier generation counts as free. The child of a fork starts
 * a new generation, and so frees the locks of vanished threads without having to find them. */
enum { TAKEN = 1, CONTENDED = 2, ONE_GENERATION = 4 };

static uint32_t generation; /* changes only while the process has one thread */

static bool is_taken(uint32_t word) {
    return (word & ~(uint32_t)CONTENDED) == (generation | TAKEN);
}

bool lock_is_taken(const foster_lock *lock) {
    return is_taken(atomic_load_explicit(&lock->word, memory_order_relaxed));
}

bool lock_try(foster_lock *lock) {
    uint32_t word = atomic_load_explicit(&lock->word, memory_order_relaxed);
    return !is_taken(word) &&
           atomic_compare_exchange_strong_explicit(&lock->word, &word, generation | TAKEN,
                                                   memory_order_acquire, memory_order_relaxed);
}

static bool spin_for(foster_lock *lock) {
    for (unsigned spins = 0; spins < LOCK_SPINS; spins++) {
        if (lock_try(lock)) {
            return true;
        }
    }
    return false;
}

void lock_acquire_outside(foster_lock *lock) {
    if (spin_for(lock)) {
        return;
    }
    uint32_t contended = generation | TAKEN | CONTENDED;
    while (is_taken(atomic_exchange_explicit(&lock->word, contended, memory_order_acquire))) {
        sys_wait(&lock->word, contended, FOSTER_NEVER);
    }
}

static void wait_for_lock(void *lock) {
    foster_thread_state before = record_set_state(this_record, FOSTER_THREAD_WAITING);
    lock_acquire_outside(lock);
    record_set_state(this_record, before);
}

/* The lock is taken outside, and a collection may begin before the thread is managed again. Code
 * that is not light must not wait for that collection with the lock, which light code may need. So
 * it comes back as light code, and if it has to wait, gives the lock up first. At any later
 * safepoint it would wait with the lock. */
void foster_lock_acquire(foster_thread *thread, foster_lock *lock) {
    const bool is_light = foster_thread_is_light(thread);
    while (!spin_for(lock)) {
        foster_thread_begin_light(thread);
        span_outside(record_of(thread), wait_for_lock, lock);
        if (is_light) {
            return;
        }
        atomic_store_explicit(&thread->managed, FOSTER_MANAGED, memory_order_relaxed);
        if ((atomic_load(&thread->request) & FOSTER_REQUEST_ONLY_LIGHT) == 0) {
            return;
        }
        foster_lock_release(lock);
        span_leave_and_enter(record_of(thread));
    }
}

void foster_lock_release(foster_lock *lock) {
    if ((atomic_exchange_explicit(&lock->word, 0, memory_order_release) & CONTENDED) != 0) {
        sys_wake_one(&lock->word);
    }
}

void locks_after_fork(void) {
    generation += ONE_GENERATION;
}

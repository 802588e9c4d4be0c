/* Locks and signals, on the system's wait for a word. */
#include "threads/safepoint/lock.h"

#include "threads/os/sys.h"

/* The rest of a held lock's word is the era in which it was taken. Each fork begins a new era in
 * the child, where the locks of vanished threads thus count as free without being found. */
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

void lock_acquire_outside(foster_lock *lock) {
    if (lock_try(lock)) {
        return;
    }
    uint32_t contended = generation | TAKEN | CONTENDED;
    while (is_taken(atomic_exchange_explicit(&lock->word, contended, memory_order_acquire))) {
        sys_wait(&lock->word, contended, FOSTER_NEVER);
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

void event_count_wait(event_count *b, uint32_t seen, int64_t deadline) {
    atomic_fetch_add(&b->sleepers, 1);
    if (atomic_load(&b->count) == seen) {
        sys_wait(&b->count, seen, deadline);
    }
    atomic_fetch_sub(&b->sleepers, 1);
}

void event_count_signal(event_count *b) {
    atomic_fetch_add(&b->count, 1);
    if (atomic_load(&b->sleepers) != 0) {
        sys_wake_all(&b->count);
    }
}

void sleep_until(int64_t deadline) {
    static const _Atomic uint32_t unchanging;
    while (sys_clock() < deadline) {
        sys_wait(&unchanging, 0, deadline);
    }
}

int64_t foster_clock(void) {
    return sys_clock();
}

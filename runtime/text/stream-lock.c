/* A held lock's word also counts the forks before it was taken. So in a child, the locks of the
 * threads that have vanished are free without being found. */
#include "runtime/text/stream-lock.h"

#include "runtime/text/system.h"

enum { HELD = 1, CONTENDED = 2, BRIEF = 4, ONE_FORK = 8 };

/* In nanoseconds. A brief holder wakes nobody, so whoever waits for one looks again this soon. */
enum { BRIEF_WAIT = 50000 };

static uint32_t held = HELD; /* changes only while the process has one thread */

static bool is_held(uint32_t word) {
    return (word & ~(uint32_t)CONTENDED) == held;
}

/* Takes the lock if it is free, and gives zero. Otherwise gives the word to wait on. */
static uint32_t take_or_mark_contended(stream_lock *lock) {
    uint32_t word = atomic_load(&lock->word);
    while (word != (held | BRIEF)) {
        if (atomic_compare_exchange_weak(&lock->word, &word, held | CONTENDED)) {
            return is_held(word) ? held | CONTENDED : 0;
        }
    }
    return word;
}

static bool acquire_slowly(context *cx, stream_lock *lock) {
    for (uint32_t word; (word = take_or_mark_contended(lock)) != 0;) {
        const int64_t deadline = (word & BRIEF) != 0 ? foster_clock() + BRIEF_WAIT : FOSTER_NEVER;
        const foster_wait_result result =
            foster_thread_wait(cx->thread, &lock->word, word, deadline);
        if (!safepoint(cx)) {
            foster_wake_one(&lock->word); /* this thread may have taken a wake from another */
            return false;
        }
        /* A request that only the interpreter can serve still stands, and ends each wait at once.
         */
        if (result == FOSTER_WAIT_REQUESTED && foster_thread_requested(cx->thread)) {
            call_system(cx, os_pause, &(os_request){.timeout_ms = 1});
        }
    }
    return true;
}

bool stream_lock_acquire(context *cx, stream_lock *lock) {
    return atomic_compare_exchange_strong_explicit(&lock->word, &(uint32_t){0}, held,
                                                   memory_order_acquire, memory_order_relaxed) ||
           acquire_slowly(cx, lock);
}

void stream_lock_release(stream_lock *lock) {
    if ((atomic_exchange_explicit(&lock->word, 0, memory_order_release) & CONTENDED) != 0) {
        foster_wake_one(&lock->word);
    }
}

bool stream_lock_try_briefly(stream_lock *lock) {
    return atomic_compare_exchange_strong_explicit(&lock->word, &(uint32_t){0}, held | BRIEF,
                                                   memory_order_acquire, memory_order_relaxed);
}

void stream_locks_after_fork(void) {
    held += ONE_FORK;
}

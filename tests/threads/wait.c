/* Waits, requests and locks. */
#include "tests/threads/tiny.h"

static _Atomic uint32_t word;

static void wait_alone(foster_thread *thread) {
    int64_t deadline = foster_clock() + MILLISECONDS(5);
    REQUIRE(foster_thread_wait(thread, &word, 1, FOSTER_NEVER) == FOSTER_WAIT_WOKEN);
    REQUIRE(foster_thread_wait(thread, &word, 0, deadline) == FOSTER_WAIT_TIMED_OUT);
    REQUIRE(foster_clock() >= deadline);
    REQUIRE(foster_thread_wait(thread, &word, 0, INT64_MIN) == FOSTER_WAIT_TIMED_OUT);

    foster_thread_request(thread, FOSTER_REQUEST_USER | (FOSTER_REQUEST_USER - 1));
    REQUIRE(foster_thread_wait(thread, &word, 0, FOSTER_NEVER) == FOSTER_WAIT_REQUESTED);
    collect_and_reuse(thread);
    REQUIRE(foster_thread_requested(thread));
    REQUIRE(foster_thread_safepoint(thread) == FOSTER_REQUEST_USER);
    REQUIRE(!foster_thread_requested(thread));
}

static void results(void) {
    start_tiny(0);
    call(wait_alone);
}

enum { PLAYERS = 4, TURNS = 4000 };
static _Atomic uint32_t batons[PLAYERS];
static atomic_int seats;

static void pass_batons(foster_thread *thread) {
    int seat = seats++;
    for (int i = 0; i < TURNS; i++) {
        while (atomic_exchange(&batons[seat], 0) == 0) {
            foster_thread_wait(thread, &batons[seat], 0, FOSTER_NEVER);
        }
        batons[(seat + 1) % PLAYERS] = 1;
        foster_wake_one(&batons[(seat + 1) % PLAYERS]);
    }
}

static void play(void) {
    call(pass_batons);
}

/* Words share queues, so these wakes contend with the players'. */
static void wake_other_words(void) {
    static const _Atomic uint32_t others[1024];
    for (size_t i = 0; !finished; i++) {
        foster_wake_all(&others[i % COUNT(others)]);
    }
}

static void no_lost_wake(void) {
    team noise;
    batons[0] = 1;
    start(&noise, 2, wake_other_words);
    under_collection(PLAYERS, play);
    join(&noise);
}

static void meet_often(foster_thread *thread) {
    for (uint32_t round = 1; round <= TURNS / 4; round++) {
        uint32_t seen = ++word;
        foster_wake_all(&word);
        for (; seen < round * 8; seen = word) {
            foster_thread_wait(thread, &word, seen, FOSTER_NEVER);
        }
    }
}

static void meet(void) {
    call(meet_often);
}

static void wake_all(void) {
    under_collection(8, meet);
}

static foster_thread *_Atomic sleeper;
static atomic_int answered;

static void answer_requests(foster_thread *thread) {
    sleeper = thread;
    while (answered < TURNS) {
        if (foster_thread_wait(thread, &word, 0, FOSTER_NEVER) == FOSTER_WAIT_REQUESTED) {
            answered += foster_thread_safepoint(thread) == FOSTER_REQUEST_USER;
        }
    }
}

static void answer(void) {
    call(answer_requests);
    await_count(&answered, TURNS + 1);
}

static void no_lost_request(void) {
    team t;
    start_tiny(0);
    start(&t, 1, answer);
    foster_thread_info info = {.size = sizeof info};
    while (sleeper == NULL || info.state != FOSTER_THREAD_WAITING) {
        foster_thread_describe(sleeper, &info);
    }
    for (int i = 0; i < TURNS; i++) {
        foster_thread_request(sleeper, FOSTER_REQUEST_USER);
        for (int spins = 0; answered == i; spins++) {
            if (spins > 2000) {
                nanosleep(&(struct timespec){0, 1}, NULL);
            }
        }
    }
    answered++;
    join(&t);
}

static foster_lock lock;

static void push_under_lock(foster_thread *thread) {
    for (int i = 0; i < TURNS; i++) {
        foster_lock_acquire(thread, &lock);
        uintptr_t count = global_root != NULL ? untag(global_root)->number : 0;
        if (i % 500 == 0) {
            collect(thread);
        }
        global_root = cons(thread, count + 1, NULL);
        foster_lock_release(&lock);
    }
}

static void push(void) {
    call(push_under_lock);
}

static void locks(void) {
    start_tiny(0);
    on_threads(6, push);
    REQUIRE(untag(global_root)->number == (uintptr_t)6 * TURNS);
}

int main(void) {
    claim("a wait says why it ended, and a request stays set until a safepoint", results);
    claim("no wake is lost as threads pass a baton under collection", no_lost_wake);
    claim("waking all lets threads meet at a barrier", wake_all);
    claim("a request always ends a wait, and the waiter shows as waiting", no_lost_request);
    claim("a lock excludes, and its waiters do not delay a collection", locks);
    return tap_done();
}

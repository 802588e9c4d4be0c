/* Lets managed code wait on a word until another thread wakes it or sends it a request.
 *
 * A request must end the wait too, but a system can sleep on only one word. So each waiter sleeps
 * on its record's wait_state, and a waker finds it in a queue that is chosen by the address of the
 * awaited word. */
#include "threads/safepoint/wait.h"

#include "threads/base/clock.h"
#include "threads/safepoint/span.h"

enum { QUEUE_BITS = 8, YIELDS_BEFORE_SLEEP = 8 };

/* The values of a record's wait_state. The record is in a queue unless it is AWAKE. */
enum { AWAKE, ASLEEP, REQUESTED };

/* The bits of a queue's lock. A waker may be a signal handler, so it must not wait. If the lock is
 * taken, it sets WAKE_EVERYONE, and the owner wakes the whole queue as it unlocks. */
enum { LOCKED = 1, WAKE_EVERYONE = 2 };

typedef struct {
    _Atomic uint32_t lock;
    thread_record *first, *last;
} queue;

static queue queues[1 << QUEUE_BITS];

static queue *queue_for(const void *word) {
    uint32_t golden_ratio = 0x9e3779b9;
    return &queues[(uint32_t)((uintptr_t)word >> 2) * golden_ratio >> (32 - QUEUE_BITS)];
}

static void enqueue(queue *q, thread_record *r) {
    r->next_waiter = NULL;
    r->previous_waiter = q->last;
    *(q->last != NULL ? &q->last->next_waiter : &q->first) = r;
    q->last = r;
    atomic_store(&r->wait_state, ASLEEP);
}

/* The waiter may return, and its record be freed, as soon as it is AWAKE. */
static void dequeue(queue *q, thread_record *r) {
    *(r->previous_waiter != NULL ? &r->previous_waiter->next_waiter : &q->first) = r->next_waiter;
    *(r->next_waiter != NULL ? &r->next_waiter->previous_waiter : &q->last) = r->previous_waiter;
    atomic_store(&r->wait_state, AWAKE);
}

static void lock_queue(queue *q) {
    for (unsigned tries = 0; (atomic_fetch_or(&q->lock, LOCKED) & LOCKED) != 0; tries++) {
        if (tries < YIELDS_BEFORE_SLEEP) {
            sys_yield();
        } else {
            sleep_until(sys_clock() + MICROSECOND); /* the owner may have a lower priority */
        }
    }
}

/* Wakes the waiters on `word`, or on any word if that is NULL. */
static void wake_matching(queue *q, const void *word) {
    for (thread_record *r = q->first, *next = NULL; r != NULL; r = next) {
        next = r->next_waiter;
        if (word == NULL || r->awaited == word) {
            dequeue(q, r);
            sys_wake_one(&r->wait_state);
        }
    }
}

static void unlock_queue(queue *q) {
    for (uint32_t plain = LOCKED; !atomic_compare_exchange_strong(&q->lock, &plain, 0);
         plain = LOCKED) {
        atomic_exchange(&q->lock, LOCKED);
        wake_matching(q, NULL);
    }
}

/* Locks the queue and returns true. If another thread owns the lock, asks that thread to wake the
 * whole queue, and returns false. */
static bool lock_or_delegate(queue *q) {
    uint32_t seen = 0;
    while (!atomic_compare_exchange_weak(&q->lock, &seen,
                                         seen == 0 ? LOCKED : LOCKED | WAKE_EVERYONE)) {
    }
    return seen == 0;
}

void foster_wake_one(const _Atomic uint32_t *word) {
    queue *q = queue_for(word);
    if (!lock_or_delegate(q)) {
        return;
    }
    thread_record *r = q->first;
    while (r != NULL && r->awaited != word) {
        r = r->next_waiter;
    }
    if (r != NULL) {
        dequeue(q, r);
    }
    unlock_queue(q);
    if (r != NULL) {
        sys_wake_one(&r->wait_state);
    }
}

void foster_wake_all(const _Atomic uint32_t *word) {
    queue *q = queue_for(word);
    if (lock_or_delegate(q)) {
        wake_matching(q, word);
        unlock_queue(q);
    }
}

/* A waiter stores ASLEEP and then loads its request word. This function stores the request and then
 * tests for ASLEEP, so at least one sees the other. */
void foster_thread_request(foster_thread *thread, uint32_t bits) {
    thread_record *r = record_of(thread);
    atomic_fetch_or(&thread->request, bits & EMBEDDER_REQUESTS);
    uint32_t asleep = ASLEEP;
    if (atomic_compare_exchange_strong(&r->wait_state, &asleep, REQUESTED)) {
        sys_wake_one(&r->wait_state);
    }
}

typedef struct {
    const _Atomic uint32_t *word;
    uint32_t expected;
    int64_t deadline;
    foster_wait_result result;
} wait_call;

static foster_wait_result sleep_in_queue(thread_record *r, const wait_call *call) {
    while (atomic_load(call->word) == call->expected) {
        uint32_t state = atomic_load(&r->wait_state);
        if ((atomic_load(&r->head.request) & EMBEDDER_REQUESTS) != 0) {
            return FOSTER_WAIT_REQUESTED;
        }
        if (state != ASLEEP) {
            break;
        }
        if (call->deadline != FOSTER_NEVER && sys_clock() >= call->deadline) {
            return FOSTER_WAIT_TIMED_OUT;
        }
        sys_wait(&r->wait_state, ASLEEP, call->deadline);
    }
    return FOSTER_WAIT_WOKEN;
}

/* Takes the thread out of its queue. False if a waker had already done so. */
static bool withdraw(queue *q, thread_record *r) {
    if (atomic_load(&r->wait_state) == AWAKE) {
        return false;
    }
    lock_queue(q);
    bool queued = atomic_load(&r->wait_state) != AWAKE;
    if (queued) {
        dequeue(q, r);
    }
    unlock_queue(q);
    return queued;
}

static void wait_outside(void *data) {
    wait_call *call = data;
    thread_record *r = this_record;
    queue *q = queue_for(call->word);
    foster_thread_state before = record_set_state(r, FOSTER_THREAD_WAITING);
    lock_queue(q);
    r->awaited = call->word;
    enqueue(q, r);
    unlock_queue(q);
    call->result = sleep_in_queue(r, call);
    if (!withdraw(q, r)) {
        call->result = FOSTER_WAIT_WOKEN; /* a wake that chose this thread must not be lost */
    }
    record_set_state(r, before);
}

foster_wait_result foster_thread_wait(foster_thread *thread, const _Atomic uint32_t *word,
                                      uint32_t expected, int64_t deadline) {
    wait_call call = {word, expected, deadline, FOSTER_WAIT_WOKEN};
    span_outside(record_of(thread), wait_outside, &call);
    return call.result;
}

void wait_after_fork(void) {
    for (queue *q = queues; q < queues + (1 << QUEUE_BITS); q++) {
        q->first = q->last = NULL;
        atomic_store(&q->lock, 0);
    }
}

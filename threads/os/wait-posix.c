/* Sleeping on a word, for a system with no call for that. A sleeper takes a slot and labels it with
 * the word's address. Each slot has a semaphore, the only thing that a signal handler may use to
 * wake a thread. */
#include "threads/os/wait.h"

#include <errno.h>
#include <semaphore.h>
#include <unistd.h>

/* A sleeper that finds no free slot polls every millisecond. sem_timedwait uses the wall clock, so
 * setting that back lengthens one sleep. */
enum { SLOTS = 1024, POLL_NANOSECONDS = 1000000 };

typedef struct {
    atomic_bool taken;
    bool has_semaphore; /* guarded by `taken` */
    _Atomic(const void *) label;
    _Atomic pid_t process; /* a fork's child inherits the slots of sleepers that it lacks */
    sem_t semaphore;
} sleep_slot;

static sleep_slot slots[SLOTS];
static atomic_size_t slots_used;

static sleep_slot *take_slot(void) {
    for (size_t i = 0; i < SLOTS; i++) {
        sleep_slot *slot = &slots[i];
        if (atomic_load(&slot->taken) || atomic_exchange(&slot->taken, true)) {
            continue;
        }
        slot->has_semaphore = slot->has_semaphore || sem_init(&slot->semaphore, 0, 0) == 0;
        if (!slot->has_semaphore) {
            atomic_store(&slot->taken, false);
            return NULL;
        }
        size_t used = atomic_load(&slots_used);
        while (used <= i && !atomic_compare_exchange_weak(&slots_used, &used, i + 1)) {
        }
        return slot;
    }
    return NULL;
}

/* A sleeper stores the label and then loads the word; a waker stores the word and then loads the
 * label. A post that comes too late only wakes the slot's next sleeper spuriously. */
static void sleep_in(sleep_slot *slot, const _Atomic uint32_t *word, uint32_t expected,
                     int64_t deadline) {
    atomic_store(&slot->process, getpid());
    atomic_store(&slot->label, (const void *)word);
    if (atomic_load(word) == expected) {
        struct timespec now = {0};
        clock_gettime(CLOCK_REALTIME, &now);
        struct timespec end = as_timespec(now.tv_nsec + nanoseconds_until(deadline, LONGEST_SLEEP));
        end.tv_sec += now.tv_sec;
        sem_timedwait(&slot->semaphore, &end);
    }
    atomic_store(&slot->label, NULL);
    atomic_store(&slot->taken, false);
}

void sys_wait(const _Atomic uint32_t *word, uint32_t expected, int64_t deadline) {
    int saved = errno;
    int cancellation = sys_cancellation_defer();
    sleep_slot *slot = take_slot();
    if (slot != NULL) {
        sleep_in(slot, word, expected, deadline);
    } else {
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
    sys_cancellation_restore(cancellation);
    errno = saved;
}

/* A waker removes the label, so that a second waker goes on to another sleeper. */
static void wake(const _Atomic uint32_t *word, size_t count) {
    int saved = errno;
    atomic_thread_fence(memory_order_seq_cst);
    for (size_t i = 0, used = atomic_load(&slots_used); i < used && count > 0; i++) {
        const void *label = (const void *)word;
        if (atomic_load(&slots[i].label) == label && atomic_load(&slots[i].process) == getpid() &&
            atomic_compare_exchange_strong(&slots[i].label, &label, NULL)) {
            sem_post(&slots[i].semaphore);
            count--;
        }
    }
    errno = saved;
}

void sys_wake_one(const _Atomic uint32_t *word) {
    wake(word, 1);
}

void sys_wake_all(const _Atomic uint32_t *word) {
    wake(word, SLOTS);
}

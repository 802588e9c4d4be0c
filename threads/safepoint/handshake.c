/* Both sides of the handshake that stops managed threads, for a collection, a hold or a fork.
 *
 * An entering thread stores `managed` and then loads `request`. The stopper stores `request` and
 * then loads `managed`. With a full fence inside each pair, at least one side sees the other's
 * store. The stopper's process-wide memory barrier stands in for the entering thread's fence. Where
 * the system has no such barrier, FOSTER_REQUEST_FENCE sends every entry down the slow path, which
 * makes a fence of its own. tests/threads/handshake.pml is a model of the protocol. */
#include "threads/safepoint/handshake.h"

#include "common/os/errors.h"
#include "threads/base/clock.h"
#include "threads/base/event-count.h"
#include "threads/base/hooks.h"
#include "threads/base/host-state.h"
#include "threads/base/wait-counts.h"
#include "threads/safepoint/thread-list.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SPIN_TIME = 5 * MICROSECOND,
    SHORTEST_SLEEP = 20 * MICROSECOND,
    LONGEST_SLEEP = MILLISECOND,
    STORE_DRAIN_TIME = 20 * MILLISECOND
};

/* The bits that last until a collection ends. */
enum { UNTIL_COLLECTED = REQUEST_COLLECT | REQUEST_LOG_FULL | FOSTER_REQUEST_ONLY_LIGHT };

/* Threads that wait for a collection to end sleep on `collected`, and so are not woken each time
 * that light threads resume. */
static event_count stopped, resumed, collected;
static void (*_Atomic pending_recovery)(void);
static void (*registrar)(thread_record *);

static bool has_memory_barrier(void) {
    return atomic_load(&thread_list_initial_request) == 0;
}

static void set_has_memory_barrier(bool has) {
    atomic_store(&thread_list_initial_request, has ? 0 : FOSTER_REQUEST_FENCE);
}

void handshake_prepare(void) {
    set_has_memory_barrier(sys_memory_barrier_prepare());
}

void foster_threads_synchronize_cores(void) {
    if (has_memory_barrier()) {
        const sys_errors errors = sys_errors_read();
        sys_synchronize_cores();
        sys_errors_write(errors);
    }
}

void handshake_set_registrar(void (*function)(thread_record *)) {
    registrar = function;
}

void handshake_set_recovery(void (*recover)(void)) {
    atomic_store(&pending_recovery, recover);
    event_count_signal(&collected);
}

/* ---- The entering thread's side. Its fast path is foster_thread_enter_as. ---- */

/* The bits of the request word that keep the thread from entering with that `managed` value. */
static uint32_t obstacles(const thread_record *r, uint32_t managed) {
    const uint32_t only_light = managed == FOSTER_MANAGED_LIGHT ? 0 : FOSTER_REQUEST_ONLY_LIGHT;
    return atomic_load(&r->head.request) & (REQUEST_STOP | only_light);
}

static void await_collection_end(const thread_record *r, uint32_t managed) {
    wait_counts_add((obstacles(r, managed) & REQUEST_LOG_FULL) != 0 ? FOSTER_WAITED_FOR_STORES
                                                                    : FOSTER_WAITED_FOR_OTHER_CODE);
    for (uint32_t seen = atomic_load(&collected.count);
         (obstacles(r, managed) & UNTIL_COLLECTED) != 0; seen = atomic_load(&collected.count)) {
        void (*recover)(void) = atomic_load(&pending_recovery);
        if (recover != NULL) {
            recover();
        }
        event_count_wait(&collected, seen, FOSTER_NEVER);
    }
}

static void await_resumption(thread_record *r, uint32_t managed) {
    foster_thread_state before = record_set_state(r, FOSTER_THREAD_STOPPED);
    foster_thread_leave(&r->head);
    event_count_signal(&stopped);
    for (;;) {
        const uint32_t seen = atomic_load(&resumed.count);
        const uint32_t bits = obstacles(r, managed);
        if (bits == 0) {
            break;
        }
        if ((bits & UNTIL_COLLECTED) != 0) {
            await_collection_end(r, managed);
        } else {
            event_count_wait(&resumed, seen, FOSTER_NEVER);
        }
    }
    record_set_state(r, before);
}

static void serve_register_request(thread_record *r) {
    atomic_fetch_and(&r->head.request, ~(uint32_t)REQUEST_REGISTER);
    /* False when this thread is entering with a vanished thread's record, to destroy that thread's
     * object. */
    if (r == this_record) {
        foster_thread_leave(&r->head);
        saved_host_state saved = host_state_save();
        registrar(r);
        host_state_restore(saved);
    }
}

/* The stores to `managed` here are sequentially consistent, so they need no process-wide
 * memory barrier. */
void foster_thread_enter_slowly(foster_thread *thread) {
    const uint32_t managed = atomic_load_explicit(&thread->managed, memory_order_relaxed);
    if ((atomic_load_explicit(&thread->request, memory_order_relaxed) & REQUEST_REGISTER) != 0) {
        serve_register_request(record_of(thread));
    }
    atomic_store(&thread->managed, managed);
    while (obstacles(record_of(thread), managed) != 0) {
        await_resumption(record_of(thread), managed);
        atomic_store(&thread->managed, managed);
    }
}

/* ---- The stopper's side ---- */

/* The memory barrier has failed, as it does once a sandbox forbids it. From now on each entering
 * thread makes its own fence. A thread that is already entering has made none, so the sleep gives
 * its store to `managed` time to become visible. */
static void do_without_memory_barrier(void) {
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        atomic_fetch_or(&r->head.request, FOSTER_REQUEST_FENCE);
    }
    sleep_until(sys_clock() + STORE_DRAIN_TIME);
    set_has_memory_barrier(false);
}

static void report_straggler(const thread_record *r, int64_t waited) {
    foster_thread_info info;
    record_describe(r, &info);
    char line[LOG_LINE_SIZE];
    (void)snprintf(line, sizeof line,
                   "thread %" PRIu64 " (%s) has not reached a safepoint in %d seconds", info.os_id,
                   info.name, (int)(waited / MILLISECOND / 1000));
    hooks_log(line);
}

/* A thread that stops at a safepoint signals `stopped`, but one that simply leaves does not. So
 * each sleep here is short. */
static void await_stop(const thread_record *r) {
    int64_t start = sys_clock();
    int64_t report_after = STALL_TIME;
    for (uint32_t seen = atomic_load(&stopped.count); atomic_load(&r->head.managed) != 0;
         seen = atomic_load(&stopped.count)) {
        int64_t waited = sys_clock() - start;
        if (waited >= report_after) {
            report_straggler(r, waited);
            report_after *= 4;
        } else if (waited >= SPIN_TIME) {
            int64_t duration = waited < LONGEST_SLEEP ? SHORTEST_SLEEP + waited : LONGEST_SLEEP;
            event_count_wait(&stopped, seen, start + waited + duration);
        }
    }
}

void handshake_stop(uint32_t reason, const thread_record *spared) {
    bool others = false;
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        if (r != spared) {
            atomic_fetch_or(&r->head.request, reason);
            others |= r != this_record;
        }
    }
    if (others && has_memory_barrier() && !sys_memory_barrier()) {
        do_without_memory_barrier();
    }
    for (const thread_record *r = thread_list_first; r != NULL; r = r->next) {
        if (r != spared && atomic_load(&r->head.managed) != 0) {
            await_stop(r);
        }
    }
}

void handshake_resume(uint32_t reason) {
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        atomic_fetch_and(&r->head.request, ~reason);
    }
    event_count_signal(&resumed);
    if ((reason & UNTIL_COLLECTED) != 0) {
        event_count_signal(&collected);
    }
}

uint32_t handshake_stop_count(void) {
    return atomic_load(&stopped.count);
}

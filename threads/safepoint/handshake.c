/* The list of adopted threads, and both sides of the handshake that stops them.
 *
 * A thread stores `managed` and then loads `request`. A stopper stores `request` and then loads
 * `managed`. With a full fence inside each pair, at least one sees the other's store. The stopper's
 * process-wide barrier stands in for the thread's fence; where there is none, FOSTER_REQUEST_FENCE
 * sends every entry down the slow path, which makes its own. tests/threads/handshake.pml models
 * this file and collector.c. */
#include "threads/safepoint/handshake.h"

#include "threads/base/hooks.h"
#include "threads/base/status.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SPIN_TIME = 5 * MICROSECOND,
    SHORTEST_SLEEP = 20 * MICROSECOND,
    LONGEST_SLEEP = MILLISECOND,
    STORE_DRAIN_TIME = 20 * MILLISECOND
};

foster_lock thread_list_lock;
thread_record *thread_list_first;
size_t thread_list_length;

static atomic_bool has_barrier;
static event_count stopped, resumed;
static void (*_Atomic pending_recovery)(void);

void handshake_prepare(void) {
    atomic_store(&has_barrier, sys_barrier_prepare());
}

static void *GC_CALLBACK link_record(void *data) {
    thread_record *r = data;
    atomic_store(&r->head.request, atomic_load(&has_barrier) ? 0 : FOSTER_REQUEST_FENCE);
    r->previous = NULL;
    r->next = thread_list_first;
    if (r->next != NULL) {
        r->next->previous = r;
    }
    thread_list_first = r;
    thread_list_length++;
    return NULL;
}

static void *GC_CALLBACK unlink_record(void *data) {
    thread_record *r = data;
    *(r->previous != NULL ? &r->previous->next : &thread_list_first) = r->next;
    if (r->next != NULL) {
        r->next->previous = r->previous;
    }
    thread_list_length--;
    return NULL;
}

static void change_list(GC_fn_type change, thread_record *r) {
    lock_acquire_outside(&thread_list_lock);
    GC_call_with_alloc_lock(change, r);
    foster_lock_release(&thread_list_lock);
}

void thread_list_add(thread_record *r) {
    change_list(link_record, r);
}

void thread_list_remove(thread_record *r) {
    change_list(unlink_record, r);
}

static bool must_stop(const thread_record *r) {
    return (atomic_load(&r->head.request) & REQUEST_STOP) != 0;
}

static void await_resumption(thread_record *r) {
    foster_thread_state before = record_set_state(r, FOSTER_THREAD_STOPPED);
    foster_thread_leave(&r->head);
    event_count_signal(&stopped);
    for (uint32_t seen = atomic_load(&resumed.count); must_stop(r);
         seen = atomic_load(&resumed.count)) {
        void (*recover)(void) = atomic_load(&pending_recovery);
        if (recover != NULL) {
            recover();
        }
        event_count_wait(&resumed, seen, FOSTER_NEVER);
    }
    record_set_state(r, before);
}

static void (*registrar)(thread_record *);

void handshake_set_registrar(void (*function)(thread_record *)) {
    registrar = function;
}

static void serve_register_request(thread_record *r) {
    atomic_fetch_and(&r->head.request, ~(uint32_t)REQUEST_REGISTER);
    if (r == this_record) { /* and not one that is being buried */
        foster_thread_leave(&r->head);
        saved_host_state saved = host_state_save();
        registrar(r);
        host_state_restore(saved);
    }
}

void foster_thread_enter_slowly(foster_thread *thread) {
    if ((atomic_load_explicit(&thread->request, memory_order_relaxed) & REQUEST_REGISTER) != 0) {
        serve_register_request(record_of(thread));
    }
    atomic_store(&thread->managed, 1);
    while (must_stop(record_of(thread))) {
        await_resumption(record_of(thread));
        atomic_store(&thread->managed, 1);
    }
}

/* For a barrier that the process has since been forbidden, as by a sandbox. Entries make their own
 * fences from now on, and the stores of those already under way get time to drain. */
static void do_without_barrier(void) {
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        atomic_fetch_or(&r->head.request, FOSTER_REQUEST_FENCE);
    }
    sleep_until(sys_clock() + STORE_DRAIN_TIME);
    atomic_store(&has_barrier, false);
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

/* A thread that stops says so, but one that simply leaves does not: hence the naps. */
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
    if (others && atomic_load(&has_barrier) && !sys_barrier()) {
        do_without_barrier();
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
}

uint32_t handshake_stop_count(void) {
    return atomic_load(&stopped.count);
}

void handshake_set_recovery(void (*recover)(void)) {
    atomic_store(&pending_recovery, recover);
    event_count_signal(&resumed);
}

/* Brings every other thread to a safepoint before a fork, and removes their records in the
 * child. */
#include "threads/adopt/fork.h"

#include "threads/adopt/thread-exit.h"
#include "threads/allocate/attempt.h"
#include "threads/base/host-state.h"
#include "threads/base/library.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/gate.h"
#include "threads/bdwgc/sharing.h"
#include "threads/collector/schedule.h"
#include "threads/heap/statistics.h"
#include "threads/safepoint/handshake.h"
#include "threads/safepoint/lock.h"
#include "threads/safepoint/thread-list.h"
#include "threads/safepoint/wait.h"

static bool is_holding_others(void) {
    return record_current() != NULL && this_record->holds > 0;
}

static void before_fork(void) {
    saved_host_state saved = host_state_save();
    if (!is_holding_others()) {
        lock_acquire_outside(&thread_list_lock);
    }
    schedule_pause_for_fork();
    if (!is_holding_others()) {
        handshake_stop(REQUEST_HOLD, this_record);
    }
    access_lock();
    sharing_look_for_others();
    schedule_lock_for_fork();
    host_state_restore(saved);
}

static void in_parent(void) {
    schedule_after_fork_in_parent();
    access_unlock();
    if (!is_holding_others()) {
        handshake_resume(REQUEST_HOLD);
        foster_lock_release(&thread_list_lock);
    }
}

/* Neither the thread hook nor the adapter is called, since either may need a lock that a vanished
 * thread owned. */
static void reap_other_threads(void) {
    /* The other threads' spans must be cleared, since the C library may reuse their stacks. Their
     * `managed` flags must be cleared too: a thread that had begun to enter, and had seen the
     * request to stop, may not have cleared its own before the fork. */
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        if (r != this_record) {
            r->span = (span){0};
            atomic_store(&r->wait_state, 0);
            foster_thread_leave(&r->head);
        }
    }
    for (thread_record *r = thread_list_first, *next = NULL; r != NULL; r = next) {
        next = r->next;
        if (r != this_record) {
            thread_exit_reap(r);
        }
    }
}

static void in_child(void) {
    saved_host_state saved = host_state_save();
    locks_after_fork();
    wait_after_fork();
    attempts_after_fork();
    record_after_fork();
    access_after_fork();
    gate_after_fork();
    sharing_after_fork();
    schedule_after_fork_in_child();
    handshake_resume(REQUEST_HOLD);
    reap_other_threads();
    statistics_after_fork();
    if (is_holding_others()) {
        lock_acquire_outside(&thread_list_lock);
    }
    const foster_embedder *embedder = atomic_load(&the_embedder);
    if (embedder != NULL && embedder->after_fork != NULL) {
        embedder->after_fork();
    }
    host_state_restore(saved);
}

bool fork_install_hooks(void) {
    return sys_fork_hooks_install((sys_fork_hooks){before_fork, in_parent, in_child});
}

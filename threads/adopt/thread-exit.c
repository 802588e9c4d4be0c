/* Undoes a thread's adoption when it exits, or after it has vanished. */
#include "threads/adopt/thread-exit.h"

#include "threads/adopt/adapter.h"
#include "threads/base/hooks.h"
#include "threads/base/host-state.h"
#include "threads/base/library.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/registration.h"
#include "threads/bdwgc/sharing.h"
#include "threads/collector/gc-inhibit.h"
#include "threads/heap/statistics.h"
#include "threads/inspect/hold-others.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"
#include "threads/safepoint/thread-list.h"

/* The thread list is first searched for vanished threads when it reaches this length. */
enum { FIRST_SEARCH = 16 };

static void destroy_object(thread_record *r) {
    const foster_embedder *embedder = atomic_load(&the_embedder);
    foster_thread_enter(&r->head, __builtin_frame_address(0));
    if (embedder->destroy_thread != NULL) {
        embedder->destroy_thread(&r->head);
    }
    r->stage = STAGE_UNADOPTED;
    r->span = (span){0};
    foster_thread_leave(&r->head);
}

void thread_exit_reap(thread_record *r) {
    if (r->stage == STAGE_BUILT) {
        destroy_object(r);
    }
    if (r->is_adopted) {
        statistics_count_exit();
    }
    if (r->is_listed) {
        thread_list_remove(r);
    }
    record_free(r);
}

static void report_and_reap(thread_record *r) {
    if (r->is_adopted) {
        hooks_report_thread(FOSTER_THREAD_ENDED, r);
    }
    adapter_destroy_object(r);
    thread_exit_reap(r);
}

static void end_registration(thread_record *r) {
    if (r->is_primary || r->registrations > 0) {
        access_lock();
        sharing_note_exit(r);
        registration_end_at_exit(r);
        access_unlock();
    }
}

/* The thread may be in any state, since pthread_exit or a cancellation can come anywhere. */
void thread_exit_hook(void *record) {
    thread_record *r = this_record = record;
    saved_host_state saved = host_state_save();
    sys_signal_mask mask;
    sys_signals_defer(bdwgc_signals(), &mask);
    foster_thread_leave(&r->head);
    if (r->holds > 0) {
        hold_end(r);
    }
    while (r->inhibits > 0) {
        inhibit_unbind(r);
    }
    end_registration(r);
    report_and_reap(r);
    this_record = NULL;
    sys_signals_restore(&mask);
    host_state_restore(saved);
}

/* A thread that calls in from its last round of key destructors gets no further exit hook, so its
 * record has to be found by a search. Searching only when the list has doubled adds a constant
 * amortised cost to each adoption. */
void thread_exit_reap_vanished(void) {
    static size_t search_at = FIRST_SEARCH; /* guarded by thread_list_lock */
    thread_record *vanished = NULL;
    lock_acquire_outside(&thread_list_lock);
    if (thread_list_length >= search_at) {
        search_at = FIRST_SEARCH;
        for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
            if (!r->is_being_reaped && sys_thread_is_gone(r->os_id)) {
                r->is_being_reaped = true;
                r->next_waiter = vanished;
                vanished = r;
            } else if (!r->is_being_reaped) {
                search_at += 2;
            }
        }
    }
    foster_lock_release(&thread_list_lock);
    while (vanished != NULL) {
        thread_record *r = vanished;
        vanished = r->next_waiter;
        report_and_reap(r);
    }
}

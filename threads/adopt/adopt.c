/* Adopts a thread on its first call, and lets go of it when it ends. */
#include "threads/adopt/adopt.h"

#include "threads/allocate/slow-path.h"
#include "threads/base/hooks.h"
#include "threads/base/status.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/registration.h"
#include "threads/bdwgc/sharing.h"
#include "threads/collector/collector-thread.h"
#include "threads/collector/gc-inhibit.h"
#include "threads/heap/statistics.h"
#include "threads/inspect/hold-others.h"
#include "threads/safepoint/handshake.h"
#include "threads/safepoint/lock.h"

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
    statistics_count_exit();
}

void thread_exit_reap(thread_record *r) {
    if (r->stage == STAGE_BUILT) {
        destroy_object(r);
    }
    thread_list_remove(r);
    record_free(r);
}

static void report_and_reap(thread_record *r) {
    if (r->stage == STAGE_BUILT) {
        hooks_report_thread(FOSTER_THREAD_ENDED, r);
    }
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

/* The thread may have come here from anywhere, by pthread_exit or cancellation. */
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
    if (r->stage == STAGE_UNADOPTED) {
        record_free(r);
    } else {
        report_and_reap(r);
    }
    this_record = NULL;
    sys_signals_restore(&mask);
    host_state_restore(saved);
}

/* A thread that calls in from its last round of key destructors leaves with no exit hook. Such
 * records are sought whenever the roster has doubled, which adds a constant to each adoption. */
static void thread_exit_reap_vanished(void) {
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
            } else {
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

/* It is managed as well, so that a hold or a fork never finds an object half built and moving. */
static foster_status build_object(thread_record *r, const foster_embedder *embedder) {
    foster_thread_enter(&r->head, __builtin_frame_address(0));
    r->stage = STAGE_BUILDING;
    r->headroom = HEADROOM;
    foster_status status = embedder->create_thread(&r->head);
    if (status == FOSTER_OK) {
        r->stage = STAGE_BUILT;
        statistics_count_adoption();
    } else {
        r->stage = STAGE_UNADOPTED;
        r->head.object = NULL;
        batches_drop(r);
    }
    foster_thread_leave(&r->head);
    return status;
}

/* GC-inhibit covers all of the registration that the door does not, so no collection signals it. */
static foster_status build_registered(thread_record *r, const foster_embedder *embedder) {
    void *const bottom = registration_bottom(r, __builtin_frame_address(0));
    inhibit_begin_adoption(r);
    access_begin(r, bottom);
    const bool registers = sharing_has_begun() || !sharing_must_not_unregister(r);
    if (registers) {
        registration_begin(r, bottom);
    }
    inhibit_bind(r);
    access_end(r);

    const foster_status status = build_object(r, embedder);

    access_begin(r, bottom);
    inhibit_unbind(r);
    if (registers) {
        registration_end(r);
    }
    access_end(r);
    inhibit_end_adoption();
    return status;
}

static foster_status adopt(thread_record *r, const foster_embedder *embedder) {
    sys_signal_mask mask;
    sys_signals_defer(bdwgc_signals(), &mask);
    thread_exit_reap_vanished();
    thread_list_add(r);
    foster_status status = build_registered(r, embedder);
    if (status == FOSTER_OK) {
        hooks_report_thread(FOSTER_THREAD_ADOPTED, r);
    } else {
        thread_list_remove(r);
        refuse_with(status, "the runtime could not build the thread's object");
    }
    sys_signals_restore(&mask);
    return status;
}

__attribute__((noinline)) static foster_status adopt_slowly(foster_thread **out) {
    const foster_embedder *embedder = atomic_load(&the_embedder);
    if (embedder == NULL) {
        return refuse_with(FOSTER_NOT_RUNNING, "no runtime has called foster_threads_embed");
    }
    if (record_current() != NULL &&
        (record_is_managed(this_record) || this_record->stage == STAGE_BUILDING)) {
        return refuse_with(FOSTER_CONFLICT,
                           "the thread is already inside the runtime, as it is when a "
                           "signal handler interrupts a call");
    }
    saved_host_state saved = host_state_save();
    foster_status status = record_prepare();
    if (status == FOSTER_OK && this_record->stage == STAGE_UNADOPTED) {
        status = adopt(this_record, embedder);
    }
    if (status == FOSTER_OK) {
        *out = &this_record->head;
    }
    host_state_restore(saved);
    return status;
}

foster_status foster_thread_adopt(foster_thread **out) {
    thread_record *r = this_record;
    if (r == NULL || r->stage != STAGE_BUILT || record_is_managed(r) ||
        record_lacks_room(r, __builtin_frame_address(0), FOSTER_STACK_RESERVE)) {
        return adopt_slowly(out);
    }
    *out = &r->head;
    return FOSTER_OK;
}

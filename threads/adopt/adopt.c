/* Adoption: makes a foreign thread known to the library and to the runtime, on its first call.
 * Callees come before their callers, so start with foster_thread_adopt at the end. */
#include "threads/adopt/thread-exit.h"
#include "threads/base/hooks.h"
#include "threads/base/host-state.h"
#include "threads/base/library.h"
#include "threads/base/status.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/registration.h"
#include "threads/bdwgc/sharing.h"
#include "threads/collector/gc-inhibit.h"
#include "threads/heap/batches.h"
#include "threads/heap/limit.h"
#include "threads/heap/statistics.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"
#include "threads/safepoint/thread-list.h"

/* Adoptions take turns, up to the point at which each has bound GC-inhibit. Otherwise a crowd of
 * new threads would fill the queues of the library's other locks, and a thread that needed those
 * locks to unbind would keep a collection waiting for seconds. This lock comes before all the
 * others. */
static foster_lock turn;

/* The thread is managed while create_thread runs, so that a hold or a fork never sees an object
 * that is half built and still changing. */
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

/* Unless the host uses bdwgc too, no collection can signal the thread: for as long as it is
 * registered, it either owns the access lock or binds GC-inhibit. */
static foster_status build_registered(thread_record *r, const foster_embedder *embedder) {
    void *const bottom = registration_bottom(r, __builtin_frame_address(0));
    lock_acquire_outside(&turn);
    inhibit_begin_adoption(r);
    access_begin(r, bottom);
    const bool registers = sharing_has_begun() || !sharing_must_not_unregister(r);
    if (registers) {
        registration_begin(r, bottom);
    }
    inhibit_bind(r);
    access_end(r);
    foster_lock_release(&turn);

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

/* Kept out of line, so that the fast path saves no registers for it. */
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

/* Adoption: makes a foreign thread known to the library and to a runtime, on its first call. */
#include "threads/adopt/adoption.h"

#include "threads/adopt/thread-exit.h"
#include "threads/base/hooks.h"
#include "threads/base/status.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/registration.h"
#include "threads/bdwgc/sharing.h"
#include "threads/collector/gc-inhibit.h"
#include "threads/heap/statistics.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"
#include "threads/safepoint/thread-list.h"

/* Adoptions take turns, up to the point at which each has bound GC-inhibit. Otherwise a crowd of
 * new threads would fill the queues of the library's other locks, and a thread that needed those
 * locks to unbind would keep a collection waiting for seconds. This lock comes before all the
 * others. */
static foster_lock turn;

/* Unless the host uses bdwgc too, no collection can signal the thread: for as long as it is
 * registered, it either owns the access lock or binds GC-inhibit. */
static foster_status build_registered(thread_record *r, object_builder *build) {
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

    const foster_status status = build(r);

    access_begin(r, bottom);
    inhibit_unbind(r);
    if (registers) {
        registration_end(r);
    }
    access_end(r);
    inhibit_end_adoption();
    return status;
}

foster_status adoption_run(thread_record *r, object_builder *build) {
    sys_signal_mask mask;
    sys_signals_defer(bdwgc_signals(), &mask);
    if (!r->is_listed) {
        thread_list_add(r);
    }
    const foster_status status = build != NULL ? build_registered(r, build) : FOSTER_OK;
    if (status != FOSTER_OK) {
        refuse_with(status, "the runtime could not build the thread's object");
    } else if (!r->is_adopted) {
        r->is_adopted = true;
        statistics_count_adoption();
        hooks_report_thread(FOSTER_THREAD_ADOPTED, r);
    }
    thread_exit_reap_vanished(); /* last, since the hooks that it runs may call in */
    sys_signals_restore(&mask);
    return status;
}

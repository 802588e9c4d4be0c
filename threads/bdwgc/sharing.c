/* Watches for another user of bdwgc, and restores bdwgc's own rules of collection once that is
 * safe. */
#include "threads/bdwgc/sharing.h"

#include "threads/base/hooks.h"
#include "threads/bdwgc/allocation-audit.h"
#include "threads/bdwgc/registration.h"
#include "threads/bdwgc/static-data.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"
#include "threads/safepoint/thread-list.h"

static atomic_bool begun;

/* An unannounced user has been detected. Unlike the variables below, which the access lock guards,
 * this one may also be set under bdwgc's lock alone. */
static atomic_bool detected;

static bool announced;
static bool wants_primaries; /* each primary thread is to register at its next entry */

/* The primary threads that are neither registered for good nor gone. */
static bool first_is_pending;
static const thread_record *pending_starter;

static const foster_lock *the_access_lock;
static GC_stop_func never_stop;
static GC_on_heap_resize_proc hosts_on_heap_resize;
static bool had_interior_pointers; /* as the library started */
static bool disabled_for_good;

bool sharing_has_begun(void) {
    return atomic_load_explicit(&begun, memory_order_acquire);
}

bool sharing_is_ruled_out(void) {
    return !sharing_has_begun() && !detected;
}

bool sharing_runs_finalizers(void) {
    return sharing_has_begun() && !GC_get_finalize_on_demand();
}

/* A bdwgc that started with interior pointers does not scan the last word of its normal objects,
 * even once they are off. So the change harms the user that made it, as well as an embedder. */
static bool lost_interior_pointers(void) {
    static atomic_bool said;
    const bool lost = had_interior_pointers && !GC_get_all_interior_pointers();
    if (lost && !atomic_exchange(&said, true)) {
        hooks_log("another user of bdwgc has turned interior pointers off after bdwgc started, so "
                  "collection is put off for good: that user must start before Foster");
    }
    return lost;
}

static void log_deferral(void) {
    static atomic_bool said;
    if (!lost_interior_pointers() && !atomic_exchange(&said, true)) {
        hooks_log("something else in the process has begun to use bdwgc, so collection is put off "
                  "until the first thread, and the one that started Foster, next call Foster, on "
                  "their own stacks and with bdwgc's signals unblocked");
    }
}

/* The next three functions run under bdwgc's lock. */

static void *GC_CALLBACK scan_static_data(void *data) {
    static_data_enable();
    return data;
}

static void *GC_CALLBACK ask_primaries_to_register(void *data) {
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        if (r->is_primary) {
            atomic_fetch_or(&r->head.request, REQUEST_REGISTER);
        }
    }
    return data;
}

static void note_detection(void) {
    if (!atomic_exchange(&detected, true)) {
        scan_static_data(NULL);
        ask_primaries_to_register(NULL);
    }
}

/* bdwgc's hook for a resized heap. If the heap grows while the access lock is free, another user
 * must have allocated. While the library is idle, that is the only sign of another user. */
static void GC_CALLBACK on_heap_growth(GC_word size) {
    if (!lock_is_taken(the_access_lock)) {
        note_detection();
        log_deferral();
    }
    if (hosts_on_heap_resize != NULL) {
        hosts_on_heap_resize(size);
    }
}

/* bdwgc's stop function while the library is alone. It refuses a collection that another user
 * starts while sharing_collect has bdwgc enabled. */
static int GC_CALLBACK refuse_collection(void) {
    return 1;
}

void sharing_start_shared(void) {
    had_interior_pointers = GC_get_all_interior_pointers();
    announced = true;
    registration_use_signals();
    atomic_store(&begun, true);
}

void sharing_start_alone(thread_record *starter, const foster_lock *lock) {
    had_interior_pointers = GC_get_all_interior_pointers();
    the_access_lock = lock;
    starter->is_primary = true;
    pending_starter = starter;
    first_is_pending = !starter->is_first;
    GC_disable();
    never_stop = GC_get_stop_func();
    GC_set_stop_func(refuse_collection);
    hosts_on_heap_resize = GC_get_on_heap_resize();
    GC_set_on_heap_resize(on_heap_growth);
    audit_start();
}

static void begin_sharing(void) {
    if (GC_get_stop_func() == refuse_collection) {
        GC_set_stop_func(never_stop);
    }
    if (GC_get_on_heap_resize() == on_heap_growth) {
        GC_set_on_heap_resize(hosts_on_heap_resize);
    }
    audit_stop();
    atomic_store(&begun, true);
    GC_enable();
}

void sharing_scan_static_data(void) {
    GC_call_with_alloc_lock(scan_static_data, NULL);
}

void sharing_announce(bool expects_registration) {
    if (!announced) {
        announced = true;
        sharing_scan_static_data();
        sys_handlers_share();
        registration_use_signals();
    }
    if (expects_registration && !wants_primaries) {
        wants_primaries = true;
        GC_call_with_alloc_lock(ask_primaries_to_register, NULL);
    }
}

bool sharing_must_not_unregister(const thread_record *r) {
    return r == pending_starter || (r->is_first && first_is_pending);
}

void sharing_note_exit(const thread_record *r) {
    pending_starter = r == pending_starter ? NULL : pending_starter;
    first_is_pending = first_is_pending && !r->is_first;
}

void sharing_look_for_others(void) {
    if (audit_shows_other_user()) {
        atomic_store(&detected, true);
    } else if (audit_has_mismatch() && static_data_is_postponed()) {
        sharing_scan_static_data();
    }
    if (!disabled_for_good && lost_interior_pointers()) {
        disabled_for_good = true;
        GC_disable();
    }
    if (detected) {
        sharing_announce(true);
    }
}

void sharing_update(thread_record *r) {
    sharing_look_for_others();
    if (wants_primaries && sharing_must_not_unregister(r) && registration_make_permanent(r)) {
        sharing_note_exit(r);
    }
    const bool must_wait = detected && (first_is_pending || pending_starter != NULL);
    if (announced && !must_wait && !sharing_has_begun()) {
        begin_sharing();
    }
}

void sharing_after_fork(void) {
    pending_starter = NULL;
    first_is_pending =
        never_stop != NULL && (this_record == NULL || !this_record->stays_registered);
    audit_note_anything();
}

/* bdwgc would run the host's finalizers on the collector thread, where one that blocked would delay
 * every later collection. */
void sharing_run_without_finalizers(void (*body)(void *), void *data) {
    const bool must_defer = sharing_runs_finalizers();
    if (must_defer) {
        GC_set_finalize_on_demand(1);
    }
    body(data);
    if (must_defer) {
        GC_set_finalize_on_demand(0);
    }
}

static void collect_shared(void *data) {
    (void)data;
    GC_gcollect();
}

/* `never_stop` is bdwgc's own stop function. With any other, bdwgc would mark on one thread and
 * sweep eagerly. */
void sharing_collect(void) {
    if (sharing_has_begun()) {
        sharing_run_without_finalizers(collect_shared, NULL);
    } else if (detected) {
        log_deferral();
    } else {
        GC_enable();
        GC_try_to_collect(never_stop);
        GC_disable();
    }
}

/* Another user's first allocation may have come since the collecting thread's sharing_update. */
void sharing_note_collection(void) {
    if (!sharing_has_begun() && audit_shows_other_user()) {
        note_detection();
    }
    lost_interior_pointers();
}

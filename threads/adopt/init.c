/* Starts the library, and also bdwgc unless the host has started it. */
#include "threads/adopt/init.h"

#include "common/sized-struct.h"
#include "threads/adopt/fork.h"
#include "threads/adopt/thread-exit.h"
#include "threads/base/host-state.h"
#include "threads/base/library.h"
#include "threads/base/status.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/sanitizers.h"
#include "threads/bdwgc/sharing.h"
#include "threads/bdwgc/static-data.h"
#include "threads/collector/collector-thread.h"
#include "threads/collector/loader-thread.h"
#include "threads/collector/phases.h"
#include "threads/heap/limit.h"
#include "threads/heap/pace.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/handshake.h"
#include "threads/safepoint/lock.h"

static foster_lock init_lock; /* guards the variables below */

/* Which of the irreversible steps are done. If a start fails, these steps stay done, and the next
 * attempt skips them. */
static bool has_exit_hook, has_collector;

static unsigned marker_threads;
static foster_threads_options postponed; /* given while bdwgc was left for a runtime to start */

/* GC_set_all_interior_pointers(0) clears bdwgc's flag, and only then takes the lock and creates the
 * black lists that the other mode reads. If a later user called it while one of the library's
 * threads was allocating, that thread would crash. So the lists are created now. */
static void create_black_lists(void) {
    if (GC_get_all_interior_pointers()) {
        GC_set_all_interior_pointers(0);
        GC_set_all_interior_pointers(1);
    }
}

/* Runs on the collector thread. GC_INIT takes that thread to be the main thread, registers it, and
 * unblocks bdwgc's two signals on it. The signals are blocked again before the marker threads
 * start. Otherwise the markers would inherit the mask, and take signals that are meant for the
 * host. */
static void start_bdwgc(void *data) {
    const foster_threads_options *options = data;
    if (options->private_collector) {
        static_data_postpone();
    }
    if (options->marker_threads != 0) {
        GC_set_markers_count(options->marker_threads);
    }
    sys_collector_expect_forks();
    pace_take_control();
    sys_keep_heap_high();
    GC_set_stackbottom(NULL, &(struct GC_stack_base){.mem_base = __builtin_frame_address(0)});
    sys_unset_if_secure("GC_"); /* bdwgc obeys its variables even in a privileged process */
    sys_handlers_save(bdwgc_signals());
    GC_INIT();
    sys_signals_block(bdwgc_signals());
    sys_handlers_restore();
    create_black_lists();
    GC_allow_register_threads();
    GC_unregister_my_thread();
}

static void leave_bdwgc_alone(void *data) {
    (void)data;
}

static bool start_collector(const foster_threads_options *options) {
    const bool host_started_bdwgc = GC_is_init_called();
    foster_threads_options given = *options;
    handshake_prepare();
    handshake_set_registrar(access_register_if_expected);
    if (!host_started_bdwgc) {
        sanitizer_prepare_collector();
    }
    if (!collector_thread_start(host_started_bdwgc ? leave_bdwgc_alone : start_bdwgc, &given)) {
        return false;
    }
    if (host_started_bdwgc) {
        GC_allow_register_threads();
        sharing_start_shared();
    } else {
        access_start_alone(this_record);
    }
    return true;
}

/* A module that links both bdwgc and this library registers its own threads, unless the option is
 * `private_collector`. Any other expects GC_INIT to have registered its caller. One that is yet to
 * turn interior pointers off is left to be detected, so that no collection follows that change. */
static void announce_other_users(const foster_threads_options *options) {
    const sys_collector_user user =
        sharing_has_begun() ? NO_OTHER_USER : sys_collector_other_user();
    const bool linked = user != NO_OTHER_USER &&
                        (user != USER_SETS_INTERIOR_POINTERS || !GC_get_all_interior_pointers());
    access_lock();
    if (linked || options->stay_registered) {
        sharing_announce(options->stay_registered || options->private_collector ||
                         user != USER_LINKS_LIBRARY);
    } else if (!options->private_collector) {
        sharing_scan_static_data();
    }
    sharing_update(this_record);
    access_unlock();
    loader_thread_start_early();
}

static foster_status start(const foster_threads_options *options) {
    has_exit_hook = has_exit_hook || sys_exit_hook_install(thread_exit_hook);
    if (!has_exit_hook) {
        return refuse_with(FOSTER_SYSTEM_ERROR,
                           "the process has no thread key left for the exit hook");
    }
    foster_status status = record_prepare();
    if (status != FOSTER_OK) {
        return status;
    }
    has_collector = has_collector || start_collector(options);
    if (!has_collector) {
        return refuse_with(FOSTER_SYSTEM_ERROR, "the collector's thread could not be started");
    }
    if (GC_is_incremental_mode()) {
        return refuse_with(FOSTER_CONFLICT, "bdwgc is in incremental mode, which is not supported");
    }
    if (!fork_install_hooks()) {
        return refuse_with(FOSTER_SYSTEM_ERROR, "the hooks for fork could not be set");
    }
    sys_find_loader_lock();
    marker_threads = options->marker_threads;
    heap_set_limit(options->max_heap_size);
    phases_install_hooks();
    announce_other_users(options);
    atomic_store_explicit(&library_running, true, memory_order_release);
    return FOSTER_OK;
}

static foster_status join(const foster_threads_options *options) {
    if (options->max_heap_size != 0 && options->max_heap_size != heap_limit()) {
        return refuse_with(FOSTER_CONFLICT, "the collector is running with another heap limit");
    }
    if (options->marker_threads != 0 && options->marker_threads != marker_threads &&
        options->marker_threads != (unsigned)GC_get_parallel() + 1) {
        return refuse_with(FOSTER_CONFLICT,
                           "the collector is running with another number of marker threads");
    }
    const foster_status status = record_prepare();
    if (status == FOSTER_OK) {
        announce_other_users(options);
    }
    return status;
}

/* A runtime that turns interior pointers off must do so before bdwgc starts. bdwgc lets it do so
 * later, but then frees what is still in use: it goes on skipping each object's last word, or, if
 * they were off already, forgets that a pointer to the start of a large object counts. */
static bool must_await_runtime(void) {
    return !GC_is_init_called() && sys_collector_other_user() == USER_SETS_INTERIOR_POINTERS;
}

static foster_status finish_start(void) {
    if (must_await_runtime()) {
        return refuse_with(FOSTER_CONFLICT,
                           "a loaded runtime, such as Guile or ECL, must start bdwgc itself: start "
                           "that runtime first, or call GC_INIT if it will never run");
    }
    return init_stop_waiting();
}

static foster_status start_or_postpone(foster_threads_options options) {
    if (options.max_heap_size == 0) {
        options.max_heap_size = postponed.max_heap_size;
    } else if (postponed.max_heap_size != 0 && postponed.max_heap_size != options.max_heap_size) {
        return refuse_with(FOSTER_CONFLICT, "an earlier call asked for another heap limit");
    }
    if (options.private_collector || !must_await_runtime()) {
        return start(&options);
    }
    postponed = options;
    atomic_store(&library_finish_start, finish_start);
    return FOSTER_OK;
}

foster_status init_stop_waiting(void) {
    saved_host_state saved = host_state_save();
    lock_acquire_outside(&init_lock);
    const bool is_waiting =
        atomic_load(&library_finish_start) != NULL && !atomic_load(&library_running);
    const foster_status status = is_waiting ? start(&postponed) : FOSTER_OK;
    foster_lock_release(&init_lock);
    host_state_restore(saved);
    return status;
}

foster_status foster_threads_init(const foster_threads_options *options) {
    foster_threads_options chosen = {.size = sizeof chosen};
    if (options != NULL) {
        if (!sized_is_understood(options, sizeof chosen)) {
            return refuse_with(FOSTER_INVALID_ARGUMENT,
                               "the options' size is not set, or they are from a later release");
        }
        sized_copy(&chosen, options);
    }
    saved_host_state saved = host_state_save();
    lock_acquire_outside(&init_lock);
    foster_status status =
        atomic_load(&library_running) ? join(&chosen) : start_or_postpone(chosen);
    foster_lock_release(&init_lock);
    host_state_restore(saved);
    return status;
}

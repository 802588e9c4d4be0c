/* Starts the library, and also bdwgc unless the host has started it. Accepts the embedder's
 * hooks. */
#include "common/sized-struct.h"
#include "threads/adopt/fork.h"
#include "threads/adopt/thread-exit.h"
#include "threads/base/host-state.h"
#include "threads/base/library.h"
#include "threads/base/status.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/sanitizers.h"
#include "threads/bdwgc/sharing.h"
#include "threads/collector/collector-thread.h"
#include "threads/collector/loader-thread.h"
#include "threads/collector/phases.h"
#include "threads/heap/limit.h"
#include "threads/heap/pace.h"
#include "threads/heap/size-class.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/handshake.h"
#include "threads/safepoint/lock.h"

static foster_lock init_lock; /* guards the variables below */

/* Which of the irreversible steps are done. If a start fails, these steps stay done, and the next
 * attempt skips them. */
static bool has_exit_hook, has_collector;

static unsigned marker_threads;
static const foster_embedder *embedder_as_given;
static foster_embedder embedder_in_full;

/* Runs on the collector thread. GC_INIT takes that thread to be the main thread, registers it, and
 * unblocks bdwgc's two signals on it. The signals are blocked again before the marker threads
 * start. Otherwise the markers would inherit the mask, and take signals that are meant for the
 * host. */
static void start_bdwgc(void *data) {
    const foster_threads_options *options = data;
    if (options->private_collector && sys_static_data_can_wait()) {
        GC_set_no_dls(1);
    }
    if (options->marker_threads != 0) {
        GC_set_markers_count(options->marker_threads);
    }
    sys_collector_expect_forks();
    GC_set_all_interior_pointers(1);
    pace_take_control();
    sys_keep_heap_high();
    GC_set_stackbottom(NULL, &(struct GC_stack_base){.mem_base = __builtin_frame_address(0)});
    sys_unset_if_secure("GC_"); /* bdwgc obeys its variables even in a privileged process */
    sys_handlers_save(bdwgc_signals());
    GC_INIT();
    sys_signals_block(bdwgc_signals());
    sys_handlers_restore();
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

/* Without `private_collector`, a program that links bdwgc is expected to register its own
 * threads. */
static void announce_other_users(const foster_threads_options *options) {
    const bool linked = !sharing_has_begun() && sys_collector_has_other_user();
    access_lock();
    if (linked || options->stay_registered) {
        sharing_announce(options->stay_registered || options->private_collector);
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

/* A struct from a later release is accepted, as long as it asks for nothing new. */
static bool is_understood(const void *given, size_t known_size) {
    return sized_has_size(given) && sized_first_unknown_byte(given, known_size) == 0;
}

foster_status foster_threads_init(const foster_threads_options *options) {
    foster_threads_options chosen = {.size = sizeof chosen};
    if (options != NULL) {
        if (!is_understood(options, sizeof chosen)) {
            return refuse_with(FOSTER_INVALID_ARGUMENT,
                               "the options' size is not set, or they are from a later release");
        }
        sized_copy(&chosen, options);
    }
    saved_host_state saved = host_state_save();
    lock_acquire_outside(&init_lock);
    foster_status status = atomic_load(&library_running) ? join(&chosen) : start(&chosen);
    foster_lock_release(&init_lock);
    host_state_restore(saved);
    return status;
}

static foster_status take_embedder(const foster_embedder *embedder) {
    if (embedder_as_given != NULL) {
        return embedder == embedder_as_given
                   ? FOSTER_OK
                   : refuse_with(FOSTER_CONFLICT, "the process already has another runtime");
    }
    if (!GC_get_all_interior_pointers()) {
        return refuse_with(
            FOSTER_CONFLICT,
            "another user of bdwgc has turned interior pointers off, and the runtime needs them");
    }
    embedder_in_full.size = sizeof embedder_in_full;
    sized_copy(&embedder_in_full, embedder);
    if (embedder_in_full.create_thread == NULL) {
        return refuse_with(FOSTER_INVALID_ARGUMENT, "the embedder has no create_thread");
    }
    const foster_status status = record_prepare();
    if (status != FOSTER_OK) {
        return status;
    }
    embedder_as_given = embedder;
    bdwgc_kind_prepare();
    atomic_store(&the_embedder, &embedder_in_full);
    return FOSTER_OK;
}

foster_status foster_threads_embed(const foster_embedder *embedder) {
    if (embedder == NULL || !is_understood(embedder, sizeof *embedder)) {
        return refuse_with(
            FOSTER_INVALID_ARGUMENT,
            "the embedder is NULL, its size is not set, or it is from a later release");
    }
    foster_status status = library_check();
    if (status == FOSTER_OK) {
        saved_host_state saved = host_state_save();
        lock_acquire_outside(&init_lock);
        status = take_embedder(embedder);
        foster_lock_release(&init_lock);
        host_state_restore(saved);
    }
    return status;
}

/* foster_init and foster_shutdown: counts Foster's users, and starts and stops the world. */
#include "ffi/callback/queue.h"
#include "ffi/embed/finalizer.h"
#include "ffi/embed/output.h"
#include "ffi/embed/request.h"
#include "ffi/os/host.h"
#include "lisp/live.h"
#include "lisp/populate.h"
#include "lisp/sockets.h"
#include "runtime/text/port.h"
#include "runtime/value/heap.h"
#include "runtime/vm/world/start-stop.h"

#include <stdlib.h>
#include <string.h>

/* How many calls of foster_init have not been undone. The count rises from zero, and falls to zero,
 * only under the lifetime lock. Other changes take no lock, so that a callback can make them while
 * a shutdown has the lock and is waiting for that callback. */
static atomic_size_t users;

/* The settings of the running world. Only the numbers are used, since the texts were the host's. It
 * is written while there are no users. */
static settings running;

/* Adds `step` to the count of users, if the count is more than `floor`. Returns the old count. */
static size_t add_users(size_t floor, int step) {
    size_t count = atomic_load(&users);
    while (count > floor && !atomic_compare_exchange_weak(&users, &count, count + (size_t)step)) {
    }
    return count;
}

static foster_status status_of(context *cx, bool succeeded) {
    if (succeeded) {
        return FOSTER_OK;
    }
    const failure what = entry_failure(cx);
    return status_fail_entry(cx, &what);
}

/* Makes `status` this thread's last. A failure gets the name of `function` before its message,
 * which is the status's own text unless one has been recorded since `serial_before`. */
static foster_status record_status(const char *function, foster_status status,
                                   uint64_t serial_before) {
    if (status == FOSTER_OK) {
        return status_succeed();
    }
    const failure_record latest = status_latest_failure();
    if (latest.serial == serial_before || latest.status != status) {
        status_fail_plainly(status);
    }
    status_restore(status);
    status_blame(function);
    return status;
}

/* Turns on the verify and stress modes. That is done after the world is populated, which is the
 * same in every process. A mode that no option names stays as the host may have set it. */
static bool start_checks(context *cx, const settings *chosen) {
    if (chosen->verify_mode != FOSTER_VERIFY_OFF) {
        foster_threads_set_verify((foster_verify_mode)chosen->verify_mode);
    }
    if (chosen->stress_frames != 0 &&
        foster_threads_set_stress((unsigned)chosen->stress_frames) != FOSTER_OK) {
        out_of_memory(cx);
        return false;
    }
    if (chosen->verify_mode != FOSTER_VERIFY_OFF || chosen->stress_frames != 0) {
        foster_thread_collect(cx->thread); /* so that both take effect at once */
    }
    return true;
}

static foster_status populate(context *cx, void *data) {
    return status_of(cx, world_populate(cx, data) && start_checks(cx, data));
}

static foster_status start_collector(const settings *chosen) {
    const foster_threads_options options = {.size = sizeof options,
                                            .marker_threads = (unsigned)chosen->marker_threads,
                                            .private_collector = chosen->share_collector == 0,
                                            .stay_registered = chosen->share_collector != 0};
    foster_status status = foster_threads_init(&options);
    if (status == FOSTER_OK) {
        status = world_embed();
    }
    return status == FOSTER_OK
               ? status
               : status_fail(status, "foster_init: %s", foster_threads_last_error());
}

static void after_fork(void) {
    finalizers_after_fork();
    queues_after_fork();
    live_after_fork();
}

static foster_status start(settings *chosen) {
    foster_status status = start_collector(chosen);
    if (status != FOSTER_OK) {
        return status;
    }
    const uint64_t serial_before = status_latest_failure().serial;
    status = os_after_fork(after_fork) ? foster_threads_set_max_heap_size(chosen->max_heap_size)
                                       : FOSTER_OUT_OF_MEMORY;
    if (status == FOSTER_OK) {
        status = world_start(chosen->world, populate, chosen);
    }
    if (status == FOSTER_OK) {
        running = *chosen;
        atomic_store(&users, 1);
        output_reroute(); /* a hook that was set during the start could not reach the world */
    }
    if (status == FOSTER_CONFLICT && status_latest_failure().serial == serial_before) {
        return status_fail(status, "foster_init: %s", foster_threads_last_error());
    }
    return record_status("foster_init", status, serial_before);
}

/* What the last call into a stopping world passes back to `stop`. */
typedef struct {
    int64_t deadline; /* how long to wait for the readers of the ports' output */
    bool finished;
    foster_status status;
    host_finalizer *finalizers;
} shutdown_state;

/* Closes the sockets first, since a running call may be waiting for a client of the server. */
static bool begin_to_stop(context *cx, int64_t deadline) {
    close_all_sockets(cx);
    return queues_drain(cx, deadline);
}

static foster_status finish(context *cx, void *data) {
    shutdown_state *state = data;
    state->finished = true;
    close_all_sockets(cx); /* one of the last calls may have started a server */
    state->finalizers = finalizers_stop(cx);
    const foster_status gathered = status_of(cx, state->finalizers != NULL);
    const foster_status flushed = status_of(cx, ports_stop(cx, state->deadline));
    state->status = flushed != FOSTER_OK ? flushed : gathered;
    return FOSTER_OK;
}

static int64_t deadline_after(long timeout_ms) {
    const int64_t millisecond = 1000000;
    const int64_t now = foster_clock();
    return timeout_ms < 0 || timeout_ms > (FOSTER_NEVER - now) / millisecond
               ? FOSTER_NEVER
               : now + timeout_ms * millisecond;
}

/* Stops the world, for a caller that has seen that it is the last user. Returns false, and does
 * nothing, if another user has come since. */
static bool stop(long timeout_ms, foster_status *status) {
    const uint64_t serial_before = status_latest_failure().serial;
    shutdown_state state = {deadline_after(timeout_ms), false, FOSTER_OK, NULL};
    size_t alone = 1;
    os_lifetime_lock();
    const bool last = atomic_compare_exchange_strong(&users, &alone, 0);
    const foster_status stopped =
        last ? world_stop(timeout_ms, begin_to_stop, finish, &state) : FOSTER_OK;
    if (last && !state.finished) {
        atomic_store(&users, 1); /* this thread could not enter, so the world runs on */
    }
    os_lifetime_unlock();

    /* After a timeout the finalizers do not run, since a call that is still running may be using
     * the host's pointers. */
    for (const host_finalizer *each = state.finalizers;
         stopped == FOSTER_OK && each != NULL && each->finalize != NULL; each++) {
        each->finalize(each->pointer);
    }
    free(state.finalizers);
    if (state.finished) {
        foster_threads_trim();
    }
    if (last) {
        /* If output was lost, report that in preference to a timeout. */
        *status = record_status("foster_shutdown",
                                state.status != FOSTER_OK ? state.status : stopped, serial_before);
    }
    return last;
}

/* Undoes one foster_init. A success leaves this thread's status alone, unless it stops the
 * world. */
static foster_status remove_user(long timeout_ms) {
    foster_status status = FOSTER_OK;
    size_t count;
    while ((count = add_users(1, -1)) == 1) {
        if (inside_entry()) {
            return status_fail(FOSTER_CONFLICT, "foster_shutdown: the last one cannot be made from "
                                                "inside a callback or a host procedure");
        }
        if (stop(timeout_ms, &status)) {
            return status;
        }
    }
    return count > 0 ? FOSTER_OK : status_fail_plainly(FOSTER_NOT_RUNNING);
}

static value extend(context *cx, request *self __attribute__((unused)), void *data) {
    return done_if(world_extend(cx, data));
}

/* Applies a later foster_init's settings to the running world. The user has been counted already,
 * and a failure undoes that. */
static foster_status join(settings *chosen) {
    foster_status status = settings_compare(&running, chosen);
    if (status == FOSTER_OK && chosen->share_collector != 0) {
        status = start_collector(chosen);
    }
    if (status == FOSTER_OK) {
        status = request_run(REQUEST(extend, chosen), NULL);
    }
    if (status != FOSTER_OK) {
        remove_user(0);
        status_restore(status);
    }
    return status;
}

static foster_status start_or_join(settings *chosen, bool *first) {
    foster_status status = FOSTER_OK;
    if (add_users(0, 1) > 0) {
        return join(chosen);
    }
    if (inside_entry()) {
        return status_fail(FOSTER_NOT_RUNNING, "foster_init: Foster is shutting down");
    }
    if (os_start_was_torn()) {
        return status_fail(FOSTER_CONFLICT, "foster_init: this process was forked while another "
                                            "thread was starting Foster");
    }
    os_lifetime_lock();
    *first = add_users(0, 1) == 0;
    if (*first) {
        status = start(chosen);
    }
    os_lifetime_unlock();
    return *first ? status : join(chosen);
}

static foster_status load_image(const settings *chosen) {
    if (chosen->image_path != NULL) {
        return foster_load_image(chosen->image_path);
    }
    return chosen->image != NULL || chosen->image_size != 0
               ? foster_load_image_bytes(chosen->image, chosen->image_size)
               : FOSTER_OK;
}

/* The last step of foster_init. It needs a running world, since an image's hooks may start threads
 * and make callbacks. The server starts after the image has loaded. A failure undoes the init. */
static foster_status load_image_and_serve(const settings *chosen, bool first) {
    foster_status status = load_image(chosen);
    if (status == FOSTER_OK && first) {
        status = serve_as_asked(chosen);
    }
    if (status == FOSTER_OK) {
        return status;
    }
    char *message = strdup(status_latest_message());
    remove_user(0);
    status_fail(status, "%s", message != NULL ? message : foster_status_text(status));
    free(message);
    return status;
}

foster_status foster_init(const foster_options *options) {
    settings chosen;
    bool first = false;
    foster_status status = settings_gather(options, &chosen);
    if (status == FOSTER_OK) {
        status = start_or_join(&chosen, &first);
    }
    return status == FOSTER_OK ? load_image_and_serve(&chosen, first) : status;
}

static value flush(context *cx, request *self __attribute__((unused)), void *deadline) {
    return done_if(ports_flush(cx, *(const int64_t *)deadline));
}

foster_status foster_flush(long timeout_ms) {
    int64_t deadline = deadline_after(timeout_ms);
    return request_run(REQUEST(flush, &deadline), NULL);
}

foster_status foster_shutdown(long timeout_ms) {
    if (os_process_is_ending()) {
        return status_fail(FOSTER_CONFLICT, "foster_shutdown: the process is ending, and its "
                                            "other threads are gone; shut down before it exits");
    }
    const foster_status flushed =
        atomic_load(&users) > 1 ? foster_flush(timeout_ms) : status_succeed();
    const foster_status left = remove_user(timeout_ms);
    return status_restore(left != FOSTER_OK ? left : flushed);
}

/* Builds and publishes the world at a start. At a shutdown, withdraws the world and waits for its
 * entries to end. */
#include "runtime/vm/world/start-stop.h"

#include "runtime/value/condition.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/deadline/deadline.h"
#include "runtime/vm/deadline/interrupt.h"
#include "runtime/vm/inspect/walk.h"
#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/sandbox/enter.h"
#include "runtime/vm/sandbox/memory.h"
#include "runtime/vm/state/fiber-table.h"
#include "runtime/vm/threads/thread.h"
#include "runtime/vm/world/embedder.h"
#include "runtime/vm/world/requests.h"

#define MILLISECOND INT64_C(1000000)

/* How long a shutdown waits for the native threads that it has terminated. This is longer than
 * their dynamic-wind cleanups may run, and collection pauses do not count toward it. So only a
 * thread that is stuck in C can still be running at the timeout. */
#define NATIVE_TIMEOUT (500 * MILLISECOND)

/* Not inlined, so that its locals lie in the span, where the collector scans them. */
__attribute__((noinline)) static foster_status build_world(context *cx, world_settings settings,
                                                           world_task *populate, void *data) {
    static uint32_t latest_generation;
    world *made = foster_allocate(cx->thread, sizeof(world));
    if (made == NULL) {
        return FOSTER_OUT_OF_MEMORY;
    }
    made->generation = ++latest_generation;
    made->settings = settings;
    if (settings.max_stack_size == 0) {
        made->settings.max_stack_size = DEFAULT_MAX_STACK_SIZE;
    }
    made->serve_requests = serve_requests;
    made->deadline = current_deadline;
    made->calling_environment = calling_environment;
    made->cross_into_sandbox = cross_into_sandbox;
    made->poll_in_sandbox = poll_in_sandbox;
    for (size_t i = 0; i < ROOT_COUNT; i++) {
        made->roots[i] = FALSE_VALUE;
    }
    cx->world = made;
    const foster_status status = conditions_start(cx) && symbols_start(cx) && threads_start(cx)
                                     ? populate(cx, data)
                                     : FOSTER_OUT_OF_MEMORY;
    if (status == FOSTER_OK) {
        running_world = made;
    }
    return status;
}

foster_status world_embed(void) {
    return foster_threads_embed(&vm_embedder);
}

foster_status world_start(world_settings settings, world_task *populate, void *data) {
    foster_thread *record = NULL;
    foster_status status = foster_thread_adopt(&record);
    if (status != FOSTER_OK) {
        return status;
    }
    vm_thread *thread = record->object;
    foster_thread_enter(record, __builtin_frame_address(0));
    vm_entry *entry = open_entry(thread, NULL, ENTRY_CALL, record->span_base);
    if (entry == NULL) {
        foster_thread_leave(record);
        return FOSTER_OUT_OF_MEMORY;
    }
    entry->cx.world = NULL;
    need_floating(entry->current);
    status = build_world(&entry->cx, settings, populate, data);
    host_leave(&entry->cx);
    return status;
}

/* The phases of a shutdown, in order. Each applies to adopted threads or to native threads. */
typedef enum { AWAIT_ADOPTED, INTERRUPT_ADOPTED, TERMINATE_NATIVE } shutdown_phase;

/* Interrupts or terminates threads as the phase requires. Returns whether any thread of the phase's
 * kind has an entry open in this world, other than the caller's entry.
 *
 * The calling thread's other entries are on suspended fibers, which cannot run while this thread
 * waits. So those entries are interrupted, but never waited for. */
static bool apply_phase(const context *cx, shutdown_phase phase) {
    bool found = false;
    foster_thread_hold_others(cx->thread);
    for (foster_thread *record = foster_thread_next(NULL); record != NULL;
         record = foster_thread_next(record)) {
        const vm_thread *other = record->object;
        const bool native = is_native(other);
        if ((record == cx->thread && phase != INTERRUPT_ADOPTED) ||
            native != (phase == TERMINATE_NATIVE)) {
            continue;
        }
        for (const vm_entry *each = NULL; (each = next_entry_of(other, each)) != NULL;) {
            const bool remains = each->cx.world == cx->world && each != entry_of(cx);
            found = found || remains;
            if (phase == INTERRUPT_ADOPTED && remains) {
                interrupt_entry(each);
                foster_thread_request(record, REQUEST_ALARM);
            }
        }
        if (native && request_termination(other->identity)) {
            interrupt_held_thread(other);
        }
    }
    foster_thread_release_others(cx->thread);
    return found;
}

/* A fiber whose thread has exited may never resume, so it is interrupted but not waited for. */
static void interrupt_fibers_of_exited_threads(const context *cx) {
    foster_thread_hold_others(cx->thread);
    for (const vm_entry *each = NULL; (each = next_fiber_entry(each)) != NULL;) {
        if (each->cx.world == cx->world && find_thread(each->fiber.thread_id) == NULL) {
            interrupt_entry(each);
        }
    }
    foster_thread_release_others(cx->thread);
}

/* Repeats the phase until no entry remains. False if some remain at the deadline. */
static bool wait_for_entries(context *cx, shutdown_phase phase, int64_t deadline) {
    static const _Atomic uint32_t never_changes;
    while (apply_phase(cx, phase)) {
        if (foster_clock() >= deadline) {
            return false;
        }
        foster_thread_wait(cx->thread, &never_changes, 0, foster_clock() + MILLISECOND);
        foster_thread_safepoint(cx->thread);
    }
    return true;
}

/* Like foster_clock, but stands still during the collector's pauses. The statistics are read before
 * the clock, since reading them waits for a collection that is under way. */
static int64_t unpaused_clock(void) {
    foster_threads_statistics now = {.size = sizeof now};
    foster_threads_get_statistics(&now);
    return foster_clock() - (int64_t)now.pause_total;
}

static bool terminate_natives(context *cx) {
    const int64_t end = unpaused_clock() + NATIVE_TIMEOUT;
    for (int64_t left = NATIVE_TIMEOUT; left > 0; left = end - unpaused_clock()) {
        if (wait_for_entries(cx, TERMINATE_NATIVE, foster_clock() + left)) {
            return true;
        }
    }
    return false;
}

/* Waits for the host's calls before terminating the native threads, since those calls may be
 * waiting for native threads. */
__attribute__((noinline)) static foster_status drain(context *cx, long timeout_ms,
                                                     world_drain *first) {
    const int64_t start = foster_clock();
    const bool endless = timeout_ms < 0 || timeout_ms > (FOSTER_NEVER - start) / MILLISECOND;
    const int64_t deadline = endless ? FOSTER_NEVER : start + timeout_ms * MILLISECOND;
    const bool emptied = first(cx, deadline);
    running_world = NULL;
    wait_for_entries(cx, AWAIT_ADOPTED, deadline);
    const bool drained = !apply_phase(cx, INTERRUPT_ADOPTED);
    interrupt_fibers_of_exited_threads(cx);
    const bool ended = terminate_natives(cx);
    return emptied && drained && ended ? FOSTER_OK : FOSTER_TIMED_OUT;
}

foster_status world_stop(long timeout_ms, world_drain *first, world_task *finish, void *data) {
    if (inside_entry()) {
        return FOSTER_CONFLICT;
    }
    context *cx = NULL;
    foster_status status = host_enter(&cx, __builtin_frame_address(0), ENTRY_CALL);
    if (status != FOSTER_OK) {
        return status;
    }
    const foster_status drained = drain(cx, timeout_ms, first);
    status = finish(cx, data);
    threads_stop(cx);
    host_leave(cx);
    return drained != FOSTER_OK ? drained : status;
}

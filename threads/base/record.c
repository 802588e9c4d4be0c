/* Makes and describes a thread's record, and answers questions about its stack. */
#include "threads/base/record.h"

#include "threads/base/status.h"

#include <stdlib.h>

SYS_THREAD_LOCAL thread_record *this_record;
atomic_bool library_running;
const foster_embedder *_Atomic the_embedder;

static uint64_t forker; /* its id in the child; zero in a process that is no child */

foster_status library_check(void) {
    if (!atomic_load_explicit(&library_running, memory_order_acquire)) {
        return refuse_with(FOSTER_NOT_RUNNING, "foster_threads_init has not been called");
    }
    return FOSTER_OK;
}

thread_record *record_current(void) {
    if (this_record == NULL && atomic_load_explicit(&library_running, memory_order_acquire)) {
        this_record = sys_exit_hook_argument();
    }
    return this_record;
}

foster_thread *foster_thread_current(void) {
    thread_record *r = record_current();
    return r != NULL && r->stage != STAGE_UNADOPTED ? &r->head : NULL;
}

static foster_status create_record(void) {
    thread_record *r = calloc(1, sizeof *r);
    if (r == NULL) {
        return refuse_with(FOSTER_OUT_OF_MEMORY, "there is no memory for the thread's record");
    }
    if (!sys_exit_hook_arm(r)) {
        free(r);
        return refuse_with(FOSTER_SYSTEM_ERROR, "the thread's exit hook could not be set");
    }
    if (!sys_stack_bounds(&r->head.stack)) {
        r->head.stack = (foster_stack){NULL, NULL};
    }
    r->os_id = sys_thread_id();
    r->is_first = r->os_id == (forker != 0 ? forker : sys_first_thread_id());
    r->is_primary = r->is_first;
    this_record = r;
    return FOSTER_OK;
}

foster_status record_prepare(void) {
    foster_status status = record_current() != NULL ? FOSTER_OK : create_record();
    if (status == FOSTER_OK &&
        record_lacks_room(this_record, __builtin_frame_address(0), FOSTER_STACK_RESERVE)) {
        return refuse_with(FOSTER_STACK_OVERFLOW,
                           "the thread has less than 48 KiB of C stack left");
    }
    return status;
}

bool record_should_give_up(const thread_record *r) {
    return r->stage == STAGE_BUILT &&
           (atomic_load(&r->head.request) & atomic_load(&the_embedder)->requests_to_give_up) != 0;
}

void record_after_fork(void) {
    sys_exit_hook_after_fork();
    forker = sys_thread_id();
    if (this_record != NULL) {
        this_record->os_id = forker;
        this_record->is_first = this_record->is_primary = true;
    }
}

void record_free(thread_record *r) {
    free(r->chains);
    free(r);
}

void record_describe(const thread_record *r, foster_thread_info *out) {
    *out = (foster_thread_info){.size = sizeof *out, .os_id = r->os_id, .stack = r->head.stack};
    out->state = record_is_managed(r)
                     ? FOSTER_THREAD_MANAGED
                     : atomic_load_explicit(&r->outside_state, memory_order_relaxed);
    sys_thread_name(r->os_id, out->name, sizeof out->name);
}

foster_status foster_stack_bounds(foster_stack *out) {
    if (out == NULL) {
        return refuse_with(FOSTER_INVALID_ARGUMENT, "foster_stack_bounds was given NULL");
    }
    saved_host_state saved = host_state_save();
    bool found = sys_stack_bounds(out);
    host_state_restore(saved);
    if (!found) {
        *out = (foster_stack){NULL, NULL};
        return refuse_with(FOSTER_SYSTEM_ERROR, "the system would not say where the stack is");
    }
    return FOSTER_OK;
}

size_t foster_thread_room(const foster_thread *thread) {
    const void *frame = __builtin_frame_address(0);
    if (record_stack_contains((const thread_record *)thread, frame)) {
        return (uintptr_t)frame - (uintptr_t)thread->stack.low;
    }
    const size_t known = sys_fiber_room(frame);
    if (known != SYS_UNKNOWN_ROOM) {
        return known;
    }
    size_t used = (uintptr_t)thread->span_base - (uintptr_t)frame;
    return used < FOSTER_ASSUMED_ROOM ? FOSTER_ASSUMED_ROOM - used : 0;
}

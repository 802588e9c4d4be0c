/* Creates, finds, describes and frees a thread's record. */
#include "threads/base/record.h"

#include "threads/base/library.h"
#include "threads/base/status.h"

#include <stdlib.h>

SYS_THREAD_LOCAL thread_record *this_record;

/* In the child of a fork, the id of the thread that forked. Otherwise zero. */
static uint64_t forker;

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

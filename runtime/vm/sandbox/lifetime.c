/* Makes a sandbox, and ends its threads when it is released. */
#include "runtime/vm/sandbox/lifetime.h"

#include "runtime/text/port.h"
#include "runtime/value/table.h"
#include "runtime/vm/deadline/interrupt.h"
#include "runtime/vm/deadline/sandbox-call.h"
#include "runtime/vm/threads/thread.h"

sandbox *make_sandbox(context *cx, size_t max_memory, int64_t time_limit) {
    sandbox *box = allocate_object(cx, KIND_SANDBOX, sizeof(sandbox));
    if (box == NULL) {
        return NULL;
    }
    box->time_limit = time_limit;
    box->lateness = lateness_for(time_limit);
    box->max_memory = max_memory;
    box->room = (intptr_t)max_memory;
    box->environment = box->cells = box->library_state = box->parameter_values = FALSE_VALUE;
    box->entry_points = make_weak_table(cx, WEAK_KEYS);
    box->thread_data = make_weak_table(cx, WEAK_KEYS);
    box->gifts = make_table(cx);
    return box->entry_points != FAILED && box->thread_data != FAILED && box->gifts != FAILED &&
                   make_standard_ports(cx, box)
               ? box
               : NULL;
}

/* Settles every call, so that the sandbox does not close under one that has not been counted. If it
 * has been released, this also terminates its threads. A thread that is still starting finds that
 * out for itself. */
static void visit_threads(context *cx, const sandbox *box) {
    foster_thread_hold_others(cx->thread);
    for (const foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        const vm_thread *other = each->object;
        settle_calls_of(other);
        if (box->is_released && is_native(other) && other->identity->sandbox == box &&
            request_termination(other->identity)) {
            interrupt_held_thread(other);
        }
    }
    foster_thread_release_others(cx->thread);
}

static void drop_one(context *cx, sandbox *box, bool is_last_owner) {
    if (atomic_fetch_sub(&box->handles, 1) == 1 || is_last_owner) {
        visit_threads(cx, box);
    }
    drop_holder(box);
}

void drop_handle(context *cx, sandbox *box) {
    drop_one(cx, box, false);
}

void drop_owner(context *cx, sandbox *box) {
    const bool is_last = atomic_fetch_sub(&box->owners, 1) == 1;
    if (is_last) {
        box->is_released = true;
    }
    drop_one(cx, box, is_last);
}

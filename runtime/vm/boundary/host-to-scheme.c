/* Opens and closes the host's entries, in the cases that the inline fast paths do not handle. */
#include "runtime/vm/boundary/host-to-scheme.h"

#include "runtime/vm/boundary/fiber-migration.h"
#include "runtime/vm/boundary/host-to-scheme-inline.h"
#include "runtime/vm/inspect/sample.h"
#include "runtime/vm/run/enclosing-call.h"

foster_status host_enter(context **cx, const void *span_base, entry_kind kind) {
    vm_entry *entry = NULL;
    const foster_status status = host_enter_inline(&entry, span_base, kind);
    if (status == FOSTER_OK) {
        *cx = &entry->cx;
        need_floating(entry->current);
    }
    return status;
}

void host_leave(context *cx) {
    host_leave_inline(entry_of(cx));
}

bool inside_entry(void) {
    vm_thread *thread = this_vm_thread();
    if (thread == NULL || thread->record->managed != 0) {
        return thread != NULL;
    }
    const char *here = __builtin_frame_address(0);
    foster_thread_enter(thread->record, here);
    const activation *caller = find_calling_activation(thread, here);
    const bool inside = caller != NULL && confirm_caller(thread, caller, here);
    foster_thread_leave(thread->record);
    return inside;
}

/* Call this outside, after a thread has failed to enter. If Scheme code further up the stack is
 * waiting for the refused callback's result, that code gets an error when its foreign call
 * returns. */
__attribute__((cold)) static void report_refusal_to_caller(foster_status status, entry_kind kind) {
    const vm_thread *thread = this_vm_thread();
    if (thread != NULL && kind == ENTRY_CALLBACK &&
        (status == FOSTER_STACK_OVERFLOW || status == FOSTER_OUT_OF_MEMORY)) {
        foster_thread_enter_as(thread->record, __builtin_frame_address(0), true);
        activation *caller = find_calling_activation(thread, __builtin_frame_address(0));
        if (caller != NULL && !caller->state.foreign.is_event_loop) {
            modify(caller)->failure.refusal = status;
        }
        foster_thread_leave(thread->record);
    }
}

bool serve_requests_on_entry(vm_thread *thread, const void *span_base) {
    if (is_requested(thread, REQUEST_UNINHIBIT)) {
        drop_stale_inhibitions(thread);
    }
    if (thread->open == NULL && on_own_stack(thread, span_base)) {
        /* The thread was idle, so it has no interpreter's frame to wipe, no deadline, and no Scheme
         * stack to charge the profiler's ticks to. If these bits stayed set, every entry would take
         * this slow path until some Scheme code polled. */
        withdraw_request(thread, REQUEST_WIPE_STACK | REQUEST_ALARM);
        if (is_sample_due(thread)) {
            foster_thread_take_ticks(thread->record, REQUEST_SAMPLE);
        }
    }
    return !is_sample_due(thread);
}

/* Finds the activation whose foreign call encloses a new entry at `span_base`, or gives NULL. A
 * candidate that is dormant, or is in a world that has shut down, counts only if the C unwinder
 * confirms that its call is still under way. */
static activation *find_live_caller(vm_thread *thread, const char *span_base) {
    make_abandoned_dormant(thread, span_base);
    activation *caller = find_calling_activation(thread, span_base);
    while (caller != NULL && (caller->entry->dormant || caller->entry->cx.world != running_world)) {
        if (confirm_caller(thread, caller, span_base)) {
            wake_entry(caller->entry);
            break;
        }
        caller = find_calling_activation(thread, caller->entry->span_base);
    }
    return caller;
}

static foster_status join_world(vm_thread *thread, activation *caller, const char *span_base,
                                entry_kind kind) {
    if (caller != NULL && exhausts_fiber(caller, span_base)) {
        return FOSTER_STACK_OVERFLOW;
    }
    activation *parent = caller != NULL && !caller->state.foreign.is_event_loop ? caller : NULL;
    vm_entry *entry = open_entry(thread, parent, kind, span_base);
    if (entry == NULL) {
        return FOSTER_OUT_OF_MEMORY;
    }
    /* There has been no safepoint since open_entry put the entry in a list. So either a shutdown
     * sees the entry, or the entry sees that there is no world. A nested entry joins its caller's
     * world, so that a shutdown lets the caller finish. */
    entry->cx.world = caller != NULL ? caller->entry->cx.world : running_world;
    if (entry->cx.world == NULL) {
        close_entry(entry);
        return FOSTER_NOT_RUNNING;
    }
    thread->entries_made++;
    return FOSTER_OK;
}

static foster_status open_any_entry(vm_thread *thread, const void *span_base, entry_kind kind) {
    thread->pins++;
    activation *caller = find_live_caller(thread, span_base);
    const vm_entry *waiting = caller != NULL ? caller->entry : thread->open;
    const foster_status status = join_world(thread, caller, span_base, kind);
    if (status == FOSTER_OK && is_sample_due(thread)) {
        take_sample_of(thread->current, waiting);
    }
    thread->pins--;
    if (status != FOSTER_OK) {
        foster_thread_leave(thread->record);
        report_refusal_to_caller(status, kind);
        return status;
    }
    if (thread->current->on_fiber) {
        take_over_outer_entries(thread->current);
    }
    reclaim_abandoned(thread);
    return FOSTER_OK;
}

entry_attempt host_enter_slowly(vm_thread *thread, const void *span_base, entry_kind kind) {
    const sys_errors host_errors = os_errors_read(thread->errors);
    const foster_status status = open_any_entry(thread, span_base, kind);
    os_errors_write(thread->errors, host_errors);
    return (entry_attempt){status == FOSTER_OK ? thread->current : NULL, status};
}

entry_attempt host_enter_from_outside(const void *span_base, entry_kind kind, bool is_light) {
    foster_thread *record = NULL;
    const foster_status status = foster_thread_adopt(&record);
    if (status != FOSTER_OK || record->object == NULL) {
        report_refusal_to_caller(status, kind);
        return (entry_attempt){NULL, status != FOSTER_OK ? status : FOSTER_NOT_RUNNING};
    }
    if (foster_thread_enter_as(record, span_base, is_light)) {
        serve_requests_on_entry(record->object, span_base);
    }
    return host_enter_slowly(record->object, span_base, kind);
}

void host_leave_slowly(vm_entry *entry) {
    if (entry->on_fiber) {
        pass_mutexes_outward(entry);
    }
    close_entry(entry);
}

/* The slow ways in and out: for an entry that is nested in a foreign call, on a fiber, refused, or
 * to no simple closure. */
#include "runtime/vm/boundary/host-to-scheme-inline.h"

#include "runtime/vm/boundary/fiber-migration.h"
#include "runtime/vm/inspect/sample.h"
#include "runtime/vm/run/enclosing-call.h"
#include "runtime/vm/run/slow-call.h"
#include "runtime/vm/state/fiber-table.h"

/* A callback that cannot enter returns its fallback. If Scheme is waiting for the result further up
 * the stack, it must hear of that. */
void note_refusal(foster_status status, entry_kind kind) {
    const vm_thread *thread = this_vm_thread();
    if (thread != NULL && kind == ENTRY_CALLBACK &&
        (status == FOSTER_STACK_OVERFLOW || status == FOSTER_OUT_OF_MEMORY)) {
        foster_thread_enter(thread->record, __builtin_frame_address(0));
        activation *caller = find_calling_activation(thread, __builtin_frame_address(0));
        if (caller != NULL && !caller->event_loop) {
            caller->refusal = status;
        }
        foster_thread_leave(thread->record);
    }
}

/* REQUEST_AFRESH would otherwise slow every entry to code that never polls. An idle thread's ticks
 * are dropped; any other's are charged once its foreign call has been found. */
void serve_requests_on_entry(vm_thread *thread, const void *span_base) {
    if (is_requested(thread, REQUEST_UNINHIBIT)) {
        drop_stale_inhibitions(thread);
    }
    if (thread->open == NULL && on_own_stack(thread, span_base)) {
        withdraw_request(thread, REQUEST_AFRESH);
        if (is_sample_due(thread)) {
            foster_thread_take_ticks(thread->record, REQUEST_SAMPLE);
        }
    }
}

static activation *find_live_caller(vm_thread *thread, const char *span_base) {
    set_aside_abandoned(thread, span_base);
    activation *caller = find_calling_activation(thread, span_base);
    while (caller != NULL && (caller->vm->dormant || caller->vm->cx.world != running_world)) {
        if (confirm_caller(thread, caller, span_base)) {
            wake_entry(caller->vm);
            break;
        }
        caller = find_calling_activation(thread, caller->vm->span_base);
    }
    return caller;
}

void clean_and_unlink(vm_entry *vm) {
    if (!vm->on_fiber) {
        clean_entry(vm);
        unlink_entry(vm);
        return;
    }
    vm_entry *outer = outer_entry(vm);
    hand_on_mutexes(vm);
    clean_entry(vm);
    remove_fiber_entry(vm);
    vm->on_fiber = false;
    vm->thread->current = outer;
}

static foster_status join_world(vm_thread *thread, activation *caller, const char *span_base,
                                entry_kind kind) {
    if (caller != NULL && exhausts_fiber(caller, span_base)) {
        return FOSTER_STACK_OVERFLOW;
    }
    activation *parent = caller != NULL && !caller->event_loop ? caller : NULL;
    vm_entry *vm = open_entry(thread, parent, kind, span_base);
    if (vm == NULL) {
        return FOSTER_OUT_OF_MEMORY;
    }
    /* No safepoint has come since it was listed, so a shutdown sees either it or its refusal. A
     * nested entry joins its caller's world, so that a shutdown lets the caller finish. */
    vm->cx.world = caller != NULL ? caller->vm->cx.world : running_world;
    if (vm->cx.world == NULL) {
        clean_and_unlink(vm);
        recycle_entry(thread, vm);
        return FOSTER_NOT_RUNNING;
    }
    thread->tally += TALLY_ENTRY;
    return FOSTER_OK;
}

foster_status enter_slowly(vm_thread *thread, const void *span_base, entry_kind kind) {
    thread->pins++;
    activation *caller = find_live_caller(thread, span_base);
    const vm_entry *waiting = caller != NULL ? caller->vm : thread->open;
    const foster_status status = join_world(thread, caller, span_base, kind);
    if (status == FOSTER_OK && is_sample_due(thread)) {
        take_sample_of(thread->current, waiting);
    }
    thread->pins--;
    if (status != FOSTER_OK) {
        foster_thread_leave(thread->record);
        note_refusal(status, kind);
        return status;
    }
    if (thread->current->on_fiber) {
        gather_outer_entries(thread->current);
    }
    reclaim_abandoned(thread);
    return FOSTER_OK;
}

value run_slowly(vm_entry *vm, activation *entry, value procedure, const value *args,
                 size_t count) {
    if (procedure == FAILED ||
        !stack_reserve(&vm->cx, entry, stack_bottom(entry), CALLING_FRAME_SLOTS + count) ||
        !take_steps(vm, call_from(entry, stack_bottom(entry), procedure, args, count))) {
        return FAILED;
    }
    return interpret_to_end(vm, vm->current->fp, vm->current->pc);
}

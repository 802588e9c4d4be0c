/* Entries from the host, and calls out to it. */
#include "runtime/vm/boundary/host-to-scheme.h"

#include "runtime/vm/boundary/fiber-migration.h"
#include "runtime/vm/boundary/host-to-scheme-inline.h"
#include "runtime/vm/deadline/cleanup-allowance.h"
#include "runtime/vm/inspect/backtrace.h"
#include "runtime/vm/inspect/sample.h"
#include "runtime/vm/run/enclosing-call.h"
#include "runtime/vm/run/open-close.h"
#include "runtime/vm/run/raise.h"

foster_status host_enter(context **cx, activation **entry, const void *span_base, entry_kind kind) {
    vm_entry *vm = NULL;
    const foster_status status = enter_inline(&vm, span_base, kind);
    if (status == FOSTER_OK) {
        *cx = &vm->cx;
        *entry = &vm->base;
        need_floating(*entry);
    }
    return status;
}

void host_leave(context *cx) {
    leave_inline(vm_of(cx));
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

value activation_run(context *cx, activation *entry, value procedure, const value *args,
                     size_t count) {
    return run_inline(cx, entry, procedure, args, count);
}

void activation_keep(activation *entry, value kept) {
    entry->kept = kept;
}

transfer stored_transfer(context *cx) {
    if (cx->condition == TRANSFERRING) {
        if (vm_of(cx)->transfer.kind == TRANSFER_ABORT) {
            /* Describing it would otherwise fail at a poll. */
            withdraw_request(thread_of(cx), REQUEST_ALARM);
        }
        return vm_of(cx)->transfer;
    }
    place_condition(cx, cx->condition, FALSE_VALUE);
    return (transfer){.kind = TRANSFER_RAISE, .raised = cx->condition, .trace = FALSE_VALUE};
}

static foster_status status_of(const transfer *what) {
    if (what->kind == TRANSFER_EXIT) {
        return FOSTER_EXITED;
    }
    return what->raised == ABSENT ? FOSTER_ESCAPED : status_of_raised(what->raised);
}

failure failure_by(const transfer *what) {
    return (failure){status_of(what), what->raised == ABSENT ? FALSE_VALUE : what->raised,
                     what->trace, !what->reported};
}

/* Of the failures under one foreign call the first goes on, unless a later one ends more. */
static void leave_waiting(activation *caller, transfer what) {
    if (caller->pending.kind == TRANSFER_NONE ||
        (what.kind >= TRANSFER_EXIT && what.kind > caller->pending.kind)) {
        caller->pending = what;
    }
}

failure entry_failure(context *cx, activation *entry) {
    need_floating(entry);
    transfer what = passed_outward(entry, stored_transfer(cx));
    if (is_mutable(what.raised, KIND_CONDITION)) {
        what.trace = trace_of(cx, what.raised);
    }
    unwind_host_frames(cx, entry);
    activation *caller = confirm_parent(thread_of(cx), entry);
    const bool goes_on = caller != NULL && caller->call != NULL &&
                         (entry->kind == ENTRY_CALLBACK || !is_raise(&what));
    const bool unseen = !goes_on || what.kind == TRANSFER_UNCAUGHT ||
                        (what.kind == TRANSFER_RAISE && caller->handlers == NIL);
    failure outcome = failure_by(&what);
    outcome.report = outcome.report && unseen;
    if (goes_on) {
        what.reported = what.reported || unseen;
        leave_waiting(caller, what);
    }
    return outcome;
}

__attribute__((cold, noinline)) static void leave_inhibited(const vm_entry *vm) {
    park_entry(vm);
    foster_thread_leave(vm->cx.thread);
}

__attribute__((noinline)) void foreign_call_begin(context *cx, foreign_call *call, value kept,
                                                  bool event_loop) {
    const vm_entry *vm = vm_of(cx);
    activation *self = vm->current;
    call->caller = self;
    self->call = call;
    self->call_site = __builtin_return_address(0);
    self->kept_for_call = kept;
    self->parameters = cx->parameters;
    self->event_loop = event_loop;
    if (UNLIKELY(vm->inhibitions != 0)) {
        leave_inhibited(vm);
    } else {
        foster_thread_leave(cx->thread);
    }
}

static bool take_news(vm_entry *vm, activation *self) {
    const transfer waiting = self->pending;
    const foster_status refusal = self->refusal;
    self->pending = (transfer){0};
    self->refusal = FOSTER_OK;
    if (waiting.kind != TRANSFER_NONE) {
        fail_by_transfer(&vm->cx, waiting);
    } else if (refusal == FOSTER_STACK_OVERFLOW) {
        fail(&vm->cx, ERROR_STACK_OVERFLOW, NIL,
             "stack overflow: too little C stack was left for a callback");
    } else if (refusal != FOSTER_OK) {
        out_of_memory(&vm->cx);
    }
    return waiting.kind == TRANSFER_NONE && refusal == FOSTER_OK;
}

static inline void end_call(activation *self) {
    self->call = NULL;
    self->kept_for_call = FALSE_VALUE;
}

/* `managed` says that the thread has entered, and is the one that began the call. */
__attribute__((noinline)) static bool end_slowly(vm_entry *vm, activation *self, bool managed) {
    const sys_errors errors = sys_errors_read();
    if (!managed) {
        unpark_entry(vm);
    }
    wake_entry(vm);
    if (self->children != 0) {
        orphan_children(self);
    }
    if (is_sample_due(vm->thread)) {
        take_sample(vm);
    }
    charge_foreign_call(self);
    set_alarm(vm->thread, self->deadline);
    end_call(self);
    const bool returned = take_news(vm, self);
    sys_errors_write(errors);
    return returned;
}

/* Never inlined, so that the thread-local's address is not one from before the call. */
__attribute__((noinline)) bool foreign_call_end(context *cx, const foreign_call *call) {
    vm_entry *vm = vm_of(cx);
    activation *self = call->caller;
    vm_thread *thread = vm->thread;
    if (UNLIKELY(vm->on_fiber || thread != cached_vm_thread)) {
        return end_slowly(vm, self, false);
    }
    const bool requested = foster_thread_enter(cx->thread, vm->span_base);
    thread->current = vm;
    if (UNLIKELY(requested || self->pending.kind != TRANSFER_NONE || self->refusal != FOSTER_OK ||
                 vm->dormant || self->children != 0 || needs_alarm(thread, self->deadline))) {
        return end_slowly(vm, self, true);
    }
    end_call(self);
    return true;
}

/* Begins and ends foreign calls. */
#include "runtime/vm/boundary/scheme-to-host.h"

#include "runtime/vm/boundary/fiber-migration.h"
#include "runtime/vm/deadline/cleanup-allowance.h"
#include "runtime/vm/deadline/timer.h"
#include "runtime/vm/inspect/sample.h"
#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/run/enclosing-call.h"

__attribute__((cold, noinline)) static void leave_while_inhibiting(const vm_entry *entry) {
    prepare_to_migrate(entry);
    foster_thread_leave(entry->cx.thread);
}

/* Never inlined, so that the return address that it records lies in the function that has `call` as
 * a local variable. */
__attribute__((noinline)) void foreign_call_begin(context *cx, foreign_call *call, value kept,
                                                  bool is_event_loop) {
    const vm_entry *entry = entry_of(cx);
    activation *self = entry->current;
    call->caller = self;
    call->is_light = foster_thread_is_light(cx->thread);
    outgoing_call *outgoing = &modify(self)->foreign;
    outgoing->call = call;
    outgoing->return_address = __builtin_return_address(0);
    outgoing->kept = kept;
    outgoing->is_event_loop = is_event_loop;
    if (UNLIKELY(entry->inhibitions != 0)) {
        leave_while_inhibiting(entry);
    } else {
        foster_thread_leave(cx->thread);
    }
}

static inline bool has_callback_failure(const activation *self) {
    return UNLIKELY(self->state.failure.pending.kind != TRANSFER_NONE) ||
           UNLIKELY(self->state.failure.refusal != FOSTER_OK);
}

/* Stores in the context the failure that a callback left for the foreign call that has just
 * returned. */
static void take_callback_failure(context *cx, activation *self) {
    failure_state *failed = &modify(self)->failure;
    const transfer pending = failed->pending;
    const foster_status refusal = failed->refusal;
    failed->pending = (transfer){0};
    failed->refusal = FOSTER_OK;
    if (pending.kind != TRANSFER_NONE) {
        fail_by_transfer(cx, pending);
    } else if (refusal == FOSTER_STACK_OVERFLOW) {
        fail(cx, ERROR_STACK_OVERFLOW, NIL,
             "stack overflow: too little C stack was left for a callback");
    } else {
        out_of_memory(cx);
    }
}

static inline void forget_call(activation *self) {
    outgoing_call *outgoing = &modify(self)->foreign;
    *outgoing = (outgoing_call){.kept = FALSE_VALUE, .parameters = outgoing->parameters};
}

/* The slow path of foreign_call_end. `managed` means that the calling thread began the call, and is
 * managed again already. */
__attribute__((noinline)) static bool end_slowly(vm_entry *entry, const foreign_call *call,
                                                 bool managed) {
    activation *self = call->caller;
    const sys_errors errors = sys_errors_read();
    if (!managed) {
        migrate_to_this_thread(entry, call->is_light);
    }
    wake_entry(entry);
    if (self->state.nesting.children != 0) {
        orphan_children(self);
    }
    if (is_sample_due(entry->thread)) {
        take_sample(entry);
    }
    charge_foreign_call(self);
    set_alarm(entry->thread, self->state.deadline.time);
    forget_call(self);
    const bool failed = has_callback_failure(self);
    if (failed) {
        take_callback_failure(&entry->cx, self);
    }
    sys_errors_write(errors);
    return !failed;
}

/* Never inlined. If it were, the compiler could reuse an address of the thread-local
 * cached_vm_thread from before the foreign call, when a fiber may have been on another thread. */
__attribute__((noinline)) bool foreign_call_end(context *cx, const foreign_call *call) {
    vm_entry *entry = entry_of(cx);
    activation *self = call->caller;
    vm_thread *thread = entry->thread;
    if (UNLIKELY(entry->on_fiber || thread != cached_vm_thread)) {
        return end_slowly(entry, call, false);
    }
    const bool requested = foster_thread_enter_as(cx->thread, entry->span_base, call->is_light);
    thread->current = entry;
    if (UNLIKELY(requested || has_callback_failure(self) || entry->dormant ||
                 self->state.nesting.children != 0 ||
                 needs_alarm(thread, self->state.deadline.time))) {
        return end_slowly(entry, call, true);
    }
    forget_call(self);
    return true;
}

/* Hands a raise to Scheme's handlers, and ends the activations that a transfer leaves. */
#include "runtime/vm/run/raise.h"

#include "runtime/value/label.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/deadline/cleanup-allowance.h"
#include "runtime/vm/deadline/timer.h"
#include "runtime/vm/inspect/backtrace.h"
#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/run/continuation.h"

step trap(vm_entry *entry, value procedure, const value *args, size_t count) {
    activation *self = entry->current;
    saved_registers *saved = &self->run.saved;
    saved->window = NULL;
    const size_t size = top_frame(self).size;
    if (!stack_reserve(&entry->cx, self, saved->fp,
                       size + TRAP_SLOTS + LAUNCH_FRAME_SLOTS + count)) {
        return STEP_FAIL;
    }
    value *fp = push_trap_frame((frame_position){saved->fp, saved->pc}, size);
    return call_from(self, fp, procedure, args, count);
}

transfer passed_outward(const activation *self, transfer what) {
    if (what.kind == TRANSFER_UNCAUGHT && crosses_boundary(self)) {
        what.kind = TRANSFER_RAISE; /* the handlers on the other side have not seen it */
    }
    if (what.kind != TRANSFER_ABORT || what.depth < self->state.nesting.depth) {
        return what;
    }
    const activation *parent = parent_of(self);
    if (parent != NULL && !parent->state.deadline.interrupted &&
        parent->state.deadline.time <= foster_clock()) {
        what.depth = parent->state.deadline.depth;
    } else {
        what.kind = TRANSFER_RAISE;
    }
    return what;
}

step leave_activation(vm_entry *entry) {
    activation *self = entry->current;
    const transfer what = self->state.failure.ending;
    stack_replace(&entry->cx, self, (resume_point){0});
    modify(self)->failure.aborting = false;
    if (!self->state.continuation.delimited) {
        modify(self)->dynamic.winds = NIL;
        start_dynamic_state(self);
        fail_by_transfer(&entry->cx, what);
        return STEP_END;
    }
    fail_by_transfer(&entry->cx, passed_outward(self, what));
    close_nested(entry);
    return STEP_FAIL;
}

/* Merges two aborts, for when a second abort cuts short the cleanups of the first. The result is
 * `next`, but with the condition and the trace of `first`. If the two have different statuses, as
 * when an interrupt follows a timeout, `next` is returned unchanged. */
static transfer after_abort(transfer first, transfer next) {
    if (status_of_raised(first.raised) == status_of_raised(next.raised)) {
        next.raised = first.raised;
        next.trace = first.trace;
    }
    return next;
}

/* Starts to end the current activation. Scheme code runs its dynamic-wind cleanups, if it has any,
 * and then asks for leave_activation. */
static step begin_ending(vm_entry *entry, transfer what) {
    activation *self = entry->current;
    bool has_time = true;
    if (what.kind == TRANSFER_ABORT) {
        withdraw_request(entry->thread, REQUEST_ALARM);
    }
    if (!self->state.failure.aborting) {
        entry->cx.world->break_at_failure(&entry->cx, &what);
        modify(self)->failure.ending = what;
    } else if (what.kind == TRANSFER_ABORT) {
        modify(self)->failure.ending = after_abort(self->state.failure.ending, what);
    }
    if (what.kind == TRANSFER_ABORT) {
        modify(self)->failure.aborting = true;
        modify(self)->continuation.serial = 0; /* so that no cleanup can jump back in */
        has_time = start_turn(self);
    }
    if (has_time) {
        set_alarm(entry->thread, self->state.deadline.time);
    }
    if (self->state.dynamic.winds == NIL || !has_time) {
        return leave_activation(entry);
    }
    stack_replace(&entry->cx, self, (resume_point){0});
    return call_from(self, stack_bottom(self), root_get(&entry->cx, ROOT_UNWIND), NULL, 0);
}

/* The procedure that an error's message should name, or #f. That is the callee, unless it is
 * `error` or `raise`. If the callee is a private primitive, whose name begins with %, the message
 * names the procedure that called it instead. */
static value name_to_blame(const activation *self) {
    const value callee = saved_callee(self);
    const value name = is_procedure(callee) ? label_of(callee) : FALSE_VALUE;
    if (!is_symbol(name) || is_symbol_named(name, "error") || is_symbol_named(name, "raise")) {
        return FALSE_VALUE;
    }
    const string *text = as_string(symbol_name(name));
    if (text->length > 0 && text->characters[0] == '%' && !is_closure(callee)) {
        const code *body = code_of_frame(self->run.saved.fp);
        return body != NULL ? body->name : FALSE_VALUE;
    }
    return name;
}

/* Raises in the current activation. `trace` is the trace from the callback in which the raise
 * began, or #f. */
static step raise_here(vm_entry *entry, value raised, value trace, bool reported) {
    context *cx = &entry->cx;
    const activation *self = entry->current;
    const bool about_a_call = status_of_raised(raised) != FOSTER_STACK_OVERFLOW &&
                              status_of_raised(raised) != FOSTER_TIMED_OUT;
    place_condition(cx, raised, about_a_call ? name_to_blame(self) : FALSE_VALUE);
    transfer what = {.kind = TRANSFER_UNCAUGHT, .reported = reported, .raised = raised};
    if (self->state.dynamic.handlers != NIL) {
        if (trap(entry, root_get(cx, ROOT_RAISE), &raised, 1) == STEP_CALL) {
            return STEP_CALL;
        }
        /* The stack has no room to call the handlers. A parent's handlers may still run. */
        what.kind = TRANSFER_RAISE;
    }
    what.trace = is_true(trace) ? trace : trace_of(cx, raised);
    return begin_ending(entry, what);
}

step handle_failure(vm_entry *entry) {
    const value raised = entry->cx.condition;
    entry->cx.condition = FALSE_VALUE;
    if (raised != TRANSFERRING) {
        return raise_here(entry, raised, FALSE_VALUE, false);
    }
    const transfer what = entry->transfer;
    entry->transfer = (transfer){0};
    if (what.kind == TRANSFER_RAISE) {
        return raise_here(entry, what.raised, what.trace, what.reported);
    }
    if (what.kind == TRANSFER_ESCAPE &&
        as_continuation(what.continuation)->owner == entry->current->state.continuation.serial) {
        return trap(entry, what.continuation, &what.result, 1);
    }
    return begin_ending(entry, what);
}

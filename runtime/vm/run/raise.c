/* Hands a raise to Scheme's handlers, and takes transfers out of activations. */
#include "runtime/vm/run/raise.h"

#include "runtime/value/label.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/deadline/cleanup-allowance.h"
#include "runtime/vm/inspect/backtrace.h"
#include "runtime/vm/run/continuation.h"
#include "runtime/vm/run/open-close.h"

step trap(vm_entry *vm, value procedure, const value *args, size_t count) {
    activation *self = vm->current;
    self->window = NULL;
    const size_t distance = top_frame(self).size + TRAP_SLOTS;
    if (!stack_reserve(&vm->cx, self, self->fp, distance + CALLING_FRAME_SLOTS + count)) {
        return STEP_FAIL;
    }
    value *fp = self->fp + distance;
    fp[-3] = (value)self->pc;
    fp[-2] = make_fixnum((intptr_t)distance);
    fp[-1] = (value)RETRY_ADDRESS;
    return call_from(self, fp, procedure, args, count);
}

transfer passed_outward(const activation *self, transfer what) {
    if (what.kind != TRANSFER_ABORT || what.depth < self->depth) {
        return what;
    }
    const activation *parent = self->parent;
    if (parent != NULL && !parent->interrupted && parent->deadline <= foster_clock()) {
        what.depth = parent->deadline_depth;
    } else {
        what.kind = TRANSFER_RAISE;
    }
    return what;
}

step leave_activation(vm_entry *vm) {
    activation *self = vm->current;
    const transfer what = self->ending;
    stack_replace(&vm->cx, self, (resume_point){0});
    self->aborting = false;
    if (!self->delimited) {
        self->winds = NIL;
        start_dynamic_state(self);
        fail_by_transfer(&vm->cx, what);
        return STEP_END;
    }
    fail_by_transfer(&vm->cx, passed_outward(self, what));
    close_nested(vm);
    return STEP_FAIL;
}

/* Cutting a cleanup short is another abort. The failure keeps the place and the trace of the first,
 * unless it changes from a timeout to an interrupt. */
static transfer after_abort(transfer first, transfer next) {
    if (status_of_raised(first.raised) == status_of_raised(next.raised)) {
        next.raised = first.raised;
        next.trace = first.trace;
    }
    return next;
}

static step begin_ending(vm_entry *vm, transfer what) {
    activation *self = vm->current;
    bool has_time = true;
    if (what.kind == TRANSFER_ABORT) {
        withdraw_request(vm->thread, REQUEST_ALARM);
    }
    if (!self->aborting) {
        vm->cx.world->hold_failure(&vm->cx, &what);
        self->ending = what;
    } else if (what.kind == TRANSFER_ABORT) {
        self->ending = after_abort(self->ending, what);
    }
    if (what.kind == TRANSFER_ABORT) {
        self->aborting = true;
        self->serial = 0; /* so that no wind can jump back into what has been ended */
        has_time = start_turn(self);
    }
    if (has_time) {
        set_alarm(vm->thread, self->deadline);
    }
    if (self->winds == NIL || !has_time) {
        return leave_activation(vm);
    }
    stack_replace(&vm->cx, self, (resume_point){0});
    return call_from(self, stack_bottom(self), root_get(&vm->cx, ROOT_UNWIND), NULL, 0);
}

/* The name that a failure of the callee goes under. A helper's name would mean nothing to a user,
 * and those who raise on purpose speak for themselves. */
static value culprit(const activation *self) {
    const value name = self->window != NULL && is_procedure(self->window[0])
                           ? label_of(self->window[0])
                           : FALSE_VALUE;
    if (!is_symbol(name) || is_symbol_named(name, "error") || is_symbol_named(name, "raise")) {
        return FALSE_VALUE;
    }
    const string *text = as_string(symbol_name(name));
    if (text->length > 0 && text->characters[0] == '%' && !is_closure(self->window[0])) {
        const code *body = code_of_frame(self->fp);
        return body != NULL ? body->name : FALSE_VALUE;
    }
    return name;
}

/* `trace` is where a callback raised it, or #f. */
static step raise_here(vm_entry *vm, value raised, value trace, bool reported) {
    context *cx = &vm->cx;
    const activation *self = vm->current;
    const bool about_a_call = status_of_raised(raised) != FOSTER_STACK_OVERFLOW &&
                              status_of_raised(raised) != FOSTER_TIMED_OUT;
    place_condition(cx, raised, about_a_call ? culprit(self) : FALSE_VALUE);
    transfer what = {.kind = TRANSFER_UNCAUGHT, .reported = reported, .raised = raised};
    if (self->handlers != NIL) {
        if (trap(vm, root_get(cx, ROOT_RAISE), &raised, 1) == STEP_CALL) {
            return STEP_CALL;
        }
        /* Even the handlers' room is used up. A parent's may yet have some. */
        what.kind = TRANSFER_RAISE;
    }
    what.trace = is_true(trace) ? trace : trace_of(cx, raised);
    return begin_ending(vm, what);
}

step handle_failure(vm_entry *vm) {
    const value raised = vm->cx.condition;
    vm->cx.condition = FALSE_VALUE;
    if (raised != TRANSFERRING) {
        return raise_here(vm, raised, FALSE_VALUE, false);
    }
    const transfer what = vm->transfer;
    vm->transfer = (transfer){0};
    if (what.kind == TRANSFER_RAISE) {
        return raise_here(vm, what.raised, what.trace, what.reported);
    }
    if (what.kind == TRANSFER_ESCAPE &&
        as_continuation(what.continuation)->owner == vm->current->serial) {
        return trap(vm, what.continuation, &what.result, 1);
    }
    return begin_ending(vm, what);
}

/* Captures continuations and calls them. The body of a `reset` is an activation of its own. So
 * `shift` captures that whole activation, and resuming opens a new activation with the same serial
 * number. */
#include "runtime/vm/run/continuation.h"

#include "runtime/value/condition.h"
#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/run/enclosing-call.h"

/* Captures the continuation of the call in the saved window. NULL, with a condition stored, on
 * failure. */
static continuation *capture(vm_entry *entry) {
    context *cx = &entry->cx;
    activation *self = entry->current;
    continuation *k = allocate_object(cx, KIND_CONTINUATION, sizeof(continuation));
    const saved_registers *saved = &self->run.saved;
    set_return_address(saved->window, saved->pc);
    if (k == NULL || !stack_capture(cx, self, saved->tail ? saved->fp : saved->window)) {
        return NULL;
    }
    k->point = self->state.continuation.below;
    k->winds = self->state.dynamic.winds;
    k->handlers = self->state.dynamic.handlers;
    k->parameters = cx->parameters;
    k->sandbox = self->sandbox;
    k->owner = activation_serial(self);
    k->top_level = self->run.origin.kind == ENTRY_TOP_LEVEL;
    return k;
}

static inline step return_to_captured_frame(vm_entry *entry, value result) {
    activation *self = entry->current;
    self->run.saved.fp = stack_bottom(self);
    start_launch_frame(self->run.saved.fp); /* for the collector, and to raise an overflow from */
    value *callee = stack_underflow(&entry->cx, self);
    return callee != NULL ? return_from(self, callee, result) : STEP_FAIL;
}

step after_underflow(vm_entry *entry, value result) {
    if (entry->current->state.continuation.below.segment != NULL) {
        return return_to_captured_frame(entry, result);
    }
    close_nested(entry);
    return finish_call(entry->current, result);
}

static step reinstate(vm_entry *entry, const continuation *k, value result) {
    activation *self = entry->current;
    stack_replace(&entry->cx, self, k->point);
    modify(self)->dynamic.winds = k->winds;
    modify(self)->dynamic.handlers = k->handlers;
    entry->cx.parameters = k->parameters;
    return k->point.segment != NULL ? return_to_captured_frame(entry, result)
                                    : return_from(self, stack_bottom(self), result);
}

/* Calls a procedure on the empty stack, and enters it at once if that is simple. */
static inline step call_at_bottom(activation *self, value procedure, const value *args,
                                  size_t count) {
    value *fp = stack_bottom(self);
    const code *body = code_to_enter(self, fp, procedure, count);
    if (body == NULL) {
        return call_from(self, fp, procedure, args, count);
    }
    fill_frame(fp, procedure, args, count);
    self->run.saved = (saved_registers){.fp = fp, .pc = body->units};
    return STEP_RUN;
}

step call_with_continuation(vm_entry *entry, value receiver) {
    const value k = object_value(capture(entry));
    if (k == FAILED) {
        return STEP_FAIL;
    }
    activation *self = entry->current;
    modify(self)->continuation.captured = true;
    return call_at_bottom(self, receiver, &k, 1);
}

value handlers_outside(const vm_entry *entry, value mark) {
    for (activation *each = entry->current; each != NULL; each = parent_of(each)) {
        if (parent_of(each) != NULL && handler_mark(each) == mark) {
            mark = confirm_parent(entry->thread, each) != NULL
                       ? parent_of(each)->state.dynamic.handlers
                       : NIL;
            if (!is_fixnum(mark)) {
                return mark;
            }
        }
    }
    return NIL;
}

/* Opens an activation for the body of a `reset`. If the current activation is such a body and has
 * nothing left to do, it is reused, so that a `reset` or a resumption in tail position takes no
 * space. */
static activation *open_delimited(vm_entry *entry) {
    activation *self = entry->current;
    const saved_registers *saved = &self->run.saved;
    const continuation_state *state = &self->state.continuation;
    if (state->delimited && saved->tail && saved->fp == stack_bottom(self) &&
        state->below.segment == NULL && !state->captured) {
        modify(self)->continuation.serial = 0;
        return self;
    }
    self = open_nested(entry);
    if (self != NULL) {
        modify(self)->continuation.delimited = true;
    }
    return self;
}

step call_delimited(vm_entry *entry, value thunk) {
    activation *self = open_delimited(entry);
    if (self == NULL) {
        return STEP_FAIL;
    }
    activation_serial(self);
    modify(self)->dynamic.handlers = handler_mark(self);
    return call_at_bottom(self, thunk, NULL, 0);
}

step suspend(vm_entry *entry, value receiver) {
    continuation *k = capture(entry);
    if (k == NULL) {
        return STEP_FAIL;
    }
    k->suspended = true;
    close_nested(entry);
    if (!reuse_window(entry, receiver, 1)) {
        return STEP_FAIL;
    }
    arguments_of(entry->current->run.saved.window)[0] = object_value(k);
    return STEP_CALL;
}

static step resume(vm_entry *entry, continuation *k, value result) {
    if (k->sandbox != entry->current->sandbox) {
        fail(&entry->cx, ERROR_CONTINUATION, NIL,
             "a continuation from shift cannot be called across a sandbox's boundary");
        return STEP_FAIL;
    }
    if (atomic_exchange(&k->resumed, true)) {
        fail(&entry->cx, ERROR_CONTINUATION, NIL,
             "a continuation from shift can be called only once, and this one has been");
        return STEP_FAIL;
    }
    activation *self = open_delimited(entry);
    if (self == NULL) {
        k->resumed = false;
        return STEP_FAIL;
    }
    modify(self)->continuation.serial = k->owner;
    modify(self)->continuation.captured = true;
    return reinstate(entry, k, result);
}

/* Whether the continuation belongs to an ancestor of the current activation. */
static bool is_ancestral(const vm_entry *entry, const continuation *k) {
    for (activation *each = entry->current; each != NULL;
         each = confirm_parent(entry->thread, each)) {
        if (each->state.continuation.serial == k->owner) {
            return each != entry->current;
        }
    }
    return false;
}

bool is_local_continuation(const vm_entry *entry, value k) {
    const activation *self = entry->current;
    const continuation *target = as_continuation(k);
    if (target->owner == self->state.continuation.serial) {
        return true;
    }
    return target->top_level && self->run.origin.kind == ENTRY_TOP_LEVEL &&
           target->sandbox == self->sandbox && !self->state.failure.aborting &&
           !is_ancestral(entry, target);
}

step call_continuation(vm_entry *entry, value k, value result, value raised) {
    context *cx = &entry->cx;
    activation *self = entry->current;
    continuation *target = as_continuation(k);
    if (target->suspended) {
        return resume(entry, target, result);
    }
    if (is_local_continuation(entry, k)) {
        if (target->winds == self->state.dynamic.winds) {
            return reinstate(entry, target, result);
        }
        const value args[] = {k, result};
        stack_replace(cx, self, (resume_point){0});
        return call_at_bottom(self, root_get(cx, ROOT_RESUME), args, COUNT_OF(args));
    }
    /* During an abort, an escape ends only the cleanup that made it. */
    if (self->state.failure.aborting || is_ancestral(entry, target)) {
        fail_by_transfer(cx, (transfer){.kind = TRANSFER_ESCAPE,
                                        .raised = raised,
                                        .trace = FALSE_VALUE,
                                        .continuation = k,
                                        .result = result});
    } else {
        fail(cx, ERROR_CONTINUATION, NIL,
             "cannot call this continuation: it belongs to a callback or a reset that has "
             "returned, or to another thread or sandbox");
    }
    return STEP_FAIL;
}

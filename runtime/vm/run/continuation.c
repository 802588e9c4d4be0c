/* Captures continuations and calls them. The body of a reset is an activation of its own, so to
 * suspend it is to capture the whole of it, and to resume it is to open another in its name. */
#include "runtime/vm/run/continuation.h"

#include "runtime/value/condition.h"
#include "runtime/vm/run/enclosing-call.h"
#include "runtime/vm/run/open-close.h"

/* The continuation of the call in the window. */
static continuation *capture(vm_entry *vm) {
    context *cx = &vm->cx;
    activation *self = vm->current;
    continuation *k = allocate_object(cx, KIND_CONTINUATION, sizeof(continuation));
    self->window[-1] = (value)self->pc;
    if (k == NULL || !stack_capture(cx, self, self->tail ? self->fp : self->window)) {
        return NULL;
    }
    k->point = self->below;
    k->winds = self->winds;
    k->handlers = self->handlers;
    k->parameters = cx->parameters;
    k->owner = activation_serial(self);
    k->top_level = self->kind == ENTRY_TOP_LEVEL;
    return k;
}

static step reinstate(vm_entry *vm, const continuation *k, value result) {
    activation *self = vm->current;
    stack_replace(&vm->cx, self, k->point);
    self->winds = k->winds;
    self->handlers = k->handlers;
    vm->cx.parameters = k->parameters;
    return return_from(self, stack_bottom(self), result);
}

step call_with_continuation(vm_entry *vm, value receiver) {
    const value k = object_value(capture(vm));
    if (k == FAILED) {
        return STEP_FAIL;
    }
    activation *self = vm->current;
    self->captured = true;
    return call_from(self, stack_bottom(self), receiver, &k, 1);
}

value handlers_outside(const vm_entry *vm, value mark) {
    for (activation *each = vm->current; each != NULL; each = each->parent) {
        if (each->parent != NULL && handler_mark(each) == mark) {
            mark = confirm_parent(vm->thread, each) != NULL ? each->parent->handlers : NIL;
            if (!is_fixnum(mark)) {
                return mark;
            }
        }
    }
    return NIL;
}

/* An activation for a reset's body. One that has nothing left to do but this serves again, so a
 * reset or a resumption in tail position takes no space. */
static activation *open_delimited(vm_entry *vm) {
    activation *self = vm->current;
    if (self->delimited && self->tail && self->fp == stack_bottom(self) &&
        self->below.segment == NULL && !self->captured) {
        self->serial = 0;
        return self;
    }
    self = open_nested(vm);
    if (self != NULL) {
        self->delimited = true;
    }
    return self;
}

step call_delimited(vm_entry *vm, value thunk) {
    activation *self = open_delimited(vm);
    if (self == NULL) {
        return STEP_FAIL;
    }
    activation_serial(self);
    self->handlers = handler_mark(self);
    return call_from(self, stack_bottom(self), thunk, NULL, 0);
}

step suspend(vm_entry *vm, value receiver) {
    continuation *k = capture(vm);
    if (k == NULL) {
        return STEP_FAIL;
    }
    k->suspended = true;
    close_nested(vm);
    activation *self = vm->current;
    if (!stack_reserve(&vm->cx, self, self->window, 2)) {
        return STEP_FAIL;
    }
    self->window[0] = receiver;
    self->window[1] = object_value(k);
    self->count = 1;
    return STEP_CALL;
}

static step resume(vm_entry *vm, continuation *k, value result) {
    if (atomic_exchange(&k->resumed, true)) {
        fail(&vm->cx, ERROR_CONTINUATION, NIL,
             "a continuation from shift can be called only once, and this one has been");
        return STEP_FAIL;
    }
    activation *self = open_delimited(vm);
    if (self == NULL) {
        k->resumed = false;
        return STEP_FAIL;
    }
    self->serial = k->owner;
    self->captured = true;
    return reinstate(vm, k, result);
}

static bool is_ancestral(const vm_entry *vm, const continuation *k) {
    for (activation *each = vm->current; each != NULL; each = confirm_parent(vm->thread, each)) {
        if (each->serial == k->owner) {
            return each != vm->current;
        }
    }
    return false;
}

bool is_local_continuation(const vm_entry *vm, value k) {
    const activation *self = vm->current;
    const continuation *target = as_continuation(k);
    return target->owner == self->serial || (target->top_level && self->kind == ENTRY_TOP_LEVEL &&
                                             !self->aborting && !is_ancestral(vm, target));
}

step call_continuation(vm_entry *vm, value k, value result, value raised) {
    context *cx = &vm->cx;
    activation *self = vm->current;
    continuation *target = as_continuation(k);
    if (target->suspended) {
        return resume(vm, target, result);
    }
    if (is_local_continuation(vm, k)) {
        if (target->winds == self->winds) {
            return reinstate(vm, target, result);
        }
        const value args[] = {k, result};
        stack_replace(cx, self, (resume_point){0});
        return call_from(self, stack_bottom(self), root_get(cx, ROOT_RESUME), args, COUNT_OF(args));
    }
    /* During an abort, the escape only ends the wind that made it. */
    if (self->aborting || is_ancestral(vm, target)) {
        fail_by_transfer(cx, (transfer){.kind = TRANSFER_ESCAPE,
                                        .raised = raised,
                                        .trace = FALSE_VALUE,
                                        .continuation = k,
                                        .result = result});
    } else {
        fail(cx, ERROR_CONTINUATION, NIL,
             "cannot call this continuation: it belongs to a callback or a reset that has "
             "returned, or to another thread");
    }
    return STEP_FAIL;
}

/* Runs the primitive that an instruction stands for, serves polls, and words the VM's own errors.
 */
#include "runtime/vm/run/inlined-primitive.h"

#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/vector.h"
#include "runtime/vm/inspect/backtrace.h"
#include "runtime/vm/run/raise.h"

step fall_back(vm_entry *vm) {
    context *cx = &vm->cx;
    activation *self = vm->current;
    need_floating(self);
    const unit *start = self->pc - 1;
    const unit *operand = self->pc;
    const unit *result_register = NULL;
    const unit *jump = NULL;
    value args[3] = {0};
    size_t count = 0;
    for (const char *letter = opcode_descriptors[*start].format; *letter != '\0';
         letter++, operand++) {
        if (*letter == 'd') {
            result_register = operand;
        } else if (*letter == 'j') {
            jump = start + (int32_t)*operand;
        } else {
            args[count++] = *letter == 'r' ? self->fp[*operand] : small_at(operand);
        }
    }
    const primitive *callee = as_primitive(vector_ref(root_get(cx, ROOT_FALLBACKS), *start));
    const value result = callee->function(cx, args, count);
    if (result == FAILED) {
        place_condition(cx, cx->condition, callee->name);
        return STEP_FAIL;
    }
    if (result_register != NULL) {
        self->fp[*result_register] = result;
    }
    self->pc = jump != NULL && is_true(result) == jumps_if_true((opcode)*start) ? jump : operand;
    return STEP_RUN;
}

step serve_poll(vm_entry *vm) {
    const bool afresh = is_requested(vm->thread, REQUEST_AFRESH);
    if (!safepoint_slowly(&vm->cx)) {
        return STEP_FAIL;
    }
    if (vm->thread->thunks != NIL) {
        const value thunk = car(vm->thread->thunks);
        vm->thread->thunks = cdr(vm->thread->thunks);
        return trap(vm, thunk, NULL, 0);
    }
    if (afresh) {
        if (stack_is_oversized(vm->current)) {
            stack_trim(&vm->cx, vm->current);
        }
        vm->current->pc--;
        return STEP_AFRESH;
    }
    return STEP_RUN;
}

step fail_unbound(vm_entry *vm, value name) {
    fail(&vm->cx, ERROR_UNBOUND, LIST(&vm->cx, name), "unbound variable:");
    return STEP_FAIL;
}

step fail_uninitialised(vm_entry *vm, value name) {
    fail(&vm->cx, ERROR_GENERAL, LIST(&vm->cx, name),
         "variable used before its definition has run:");
    return STEP_FAIL;
}

step fail_value_count(vm_entry *vm, value values, size_t wanted) {
    fail(&vm->cx, ERROR_ARITY, NIL, "expected %zu value%s, got %zu", wanted, wanted == 1 ? "" : "s",
         is_values(values) ? vector_length(values) : 1);
    return STEP_FAIL;
}

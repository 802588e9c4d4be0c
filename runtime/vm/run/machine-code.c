/* Serves machine code's slow calls and returns, and takes over when it leaves. Where it can, a slow
 * path sends control straight on to more machine code, since leaving and entering again would cost
 * more than capturing a continuation does. */
#include "runtime/vm/run/machine-code.h"

#include "runtime/bytecode/junction.h"
#include "runtime/value/parameter.h"
#include "runtime/value/primitive.h"
#include "runtime/vm/run/continuation.h"
#include "runtime/vm/run/inlined-primitive.h"
#include "runtime/vm/run/slow-call.h"

step after_machine_code(vm_entry *entry, value outcome) {
    activation *self = entry->current;
    const saved_registers *saved = &self->run.saved;
    if (outcome == STEPPING) {
        return (step)entry->onward_step;
    }
    if (outcome == RESUMING || outcome == FAILING) {
        return outcome == RESUMING ? STEP_RUN : STEP_FAIL;
    }
    const code *body = code_of_frame(saved->fp);
    const unit *instruction = body->units + site_at(body, saved->pc - 1)->offset;
    const opcode_descriptor *descriptor = &opcode_descriptors[opcode_at(instruction)];
    if (strchr(descriptor->format, 'b') == NULL) {
        return fail_inlined_primitive(entry);
    }
    open_window(self, call_window_of(saved->fp, saved->pc)[SLOT_PROCEDURE], !descriptor->goes_on);
    return after_primitive(entry, outcome);
}

/* Like the interpreter, this enters no machine code while a request is pending. */
static inline value go_onward(vm_entry *entry, step next, const code *owner) {
    saved_registers *saved = &entry->current->run.saved;
    const bool may_enter =
        next == STEP_RUN && is_junction(saved->pc) && !foster_thread_requested(entry->cx.thread);
    entry->onward = may_enter ? junction_address(saved->pc) : NULL;
    entry->onward_step = (uint8_t)next;
    if (entry->onward != NULL && opcode_at(saved->pc) == OP_RETURNED) {
        const value result = call_result(saved->fp, saved->pc);
        saved->fp = call_window_of(saved->fp, saved->pc);
        saved->fp[SLOT_PROCEDURE] = result;
    }
    keep_until_here(owner);
    return CONTROLLING;
}

/* ABSENT unless the callee is a C function that takes those arguments. */
static inline value call_c_function(context *cx, value callee, const value *args, size_t count) {
    if (primitive_accepts(callee, count)) {
        need_floating(current_activation(cx));
        return as_primitive(callee)->function(cx, args, count);
    }
    if (is_kind(callee, KIND_NATIVE)) {
        need_floating(current_activation(cx));
        return call_native(cx, object_of(callee), args, count);
    }
    if (is_kind(callee, KIND_RECORD_PROCEDURE)) {
        return call_record_procedure(cx, object_of(callee), args, count);
    }
    return is_kind(callee, KIND_PARAMETER) && count == 0 ? parameter_value(cx, callee) : ABSENT;
}

/* Makes the call in the saved window; the loop is for `apply`, which sets up another there. Once
 * the frame has changed, any further call is left to the interpreter: it might be a foreign call,
 * during which nothing would keep the calling machine code alive. */
static value call_in_window(context *cx, const code *owner) {
    vm_entry *entry = entry_of(cx);
    saved_registers *saved = &entry->current->run.saved;
    const value *const fp = saved->fp;
    for (;;) {
        const value callee = saved->window[SLOT_PROCEDURE];
        const value *args = arguments_of(saved->window);
        if (is_kind(callee, KIND_CONTINUATION) && saved->count == 1) {
            return go_onward(entry, call_continuation(entry, callee, args[0], ABSENT), owner);
        }
        const value result = call_c_function(cx, callee, args, saved->count);
        if (result == ABSENT) {
            return go_onward(entry, call_saved_window(entry), owner);
        }
        if (LIKELY(result != FAILED && result != CONTROLLING)) {
            saved->window = NULL;
            return result;
        }
        const bool applies = result == CONTROLLING && (entry->control.kind == CONTROL_APPLY ||
                                                       entry->control.kind == CONTROL_APPLY_VALUES);
        const step next = after_primitive(entry, result);
        if (!applies || next != STEP_CALL || saved->fp != fp) {
            return go_onward(entry, next, owner);
        }
    }
}

static value make_call(context *cx, value callee, const code *owner) {
    open_window(current_activation(cx), callee, false);
    return call_in_window(cx, owner);
}

static value make_tail_call(context *cx, value callee, const code *owner) {
    open_window(current_activation(cx), callee, true);
    return call_in_window(cx, owner);
}

static value return_value(context *cx, value result, const code *owner) {
    vm_entry *entry = entry_of(cx);
    value *fp = entry->current->run.saved.fp;
    const step next = is_lowest_frame(fp) ? after_underflow(entry, result)
                                          : return_from(entry->current, fp, result);
    return go_onward(entry, next, owner);
}

const vm_routines routines_for_machine_code = {make_call, make_tail_call, return_value};

/* Serves machine code's slow calls and returns, and takes over when it leaves. Where it can, a slow
 * path sends control straight on to more machine code, since leaving and entering again would cost
 * more than capturing a continuation does. */
#include "runtime/vm/run/machine-code.h"

#include "runtime/bytecode/junction.h"
#include "runtime/value/parameter.h"
#include "runtime/value/primitive.h"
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

/* Serves the steps that only move frames. Any other might make a foreign call, during which nothing
 * would keep the calling machine code alive. */
static step move_frames(vm_entry *entry, step next) {
    for (;;) {
        const saved_registers *saved = &entry->current->run.saved;
        const value callee = saved_callee(entry->current);
        if (next == STEP_CALL && (is_closure(callee) || is_kind(callee, KIND_CONTINUATION))) {
            next = call_saved_window(entry);
        } else if (next == STEP_RUN && saved->pc == UNDERFLOW_ADDRESS &&
                   entry->current->state.continuation.below.segment != NULL) {
            next = after_underflow(entry, stub_result(saved->fp));
        } else {
            return next;
        }
    }
}

/* Like the interpreter, this enters no machine code while a request is pending. */
static value go_onward(vm_entry *entry, step next, const code *owner) {
    const code *volatile kept = owner;
    next = move_frames(entry, next);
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
    keep_until_here(kept);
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

/* The loop is for `apply`, which sets up another call in the same window. */
static inline value call_for_machine_code(context *cx, value callee, bool is_tail,
                                          const code *owner) {
    vm_entry *entry = entry_of(cx);
    activation *self = entry->current;
    saved_registers *saved = &self->run.saved;
    const value *const fp = saved->fp;
    open_window(self, callee, is_tail);
    for (;;) {
        const value result = call_c_function(cx, saved->window[SLOT_PROCEDURE],
                                             arguments_of(saved->window), saved->count);
        if (result == ABSENT) {
            return go_onward(entry, STEP_CALL, owner);
        }
        if (LIKELY(result != FAILED && result != CONTROLLING)) {
            saved->window = NULL;
            return result;
        }
        const bool applies = result == CONTROLLING && entry->control.kind <= CONTROL_APPLY_VALUES;
        const code *volatile kept = owner;
        const step next = after_primitive(entry, result);
        if (!applies || next != STEP_CALL || saved->fp != fp) {
            return go_onward(entry, next, kept);
        }
    }
}

static value make_call(context *cx, value callee, const code *owner) {
    return call_for_machine_code(cx, callee, false, owner);
}

static value make_tail_call(context *cx, value callee, const code *owner) {
    return call_for_machine_code(cx, callee, true, owner);
}

static value return_value(context *cx, value result, const code *owner) {
    activation *self = current_activation(cx);
    return go_onward(entry_of(cx), return_from(self, self->run.saved.fp, result), owner);
}

const vm_routines routines_for_machine_code = {make_call, make_tail_call, return_value};

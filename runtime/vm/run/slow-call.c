/* Makes the calls that the interpreter's fast path does not handle: the callee is not a closure, or
 * takes rest arguments, or the stack must grow, or the call is an error. The caller's frame stays
 * intact until the callee is known to take the arguments, so that an error is reported at the
 * call. */
#include "runtime/vm/run/slow-call.h"

#include "runtime/native/exit/versions.h"
#include "runtime/value/cell.h"
#include "runtime/value/pair.h"
#include "runtime/value/parameter.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/run/continuation.h"
#include "runtime/vm/run/errors.h"
#include "runtime/vm/run/raise.h"

static step enter_closure(vm_entry *entry, const code *body) {
    saved_registers *saved = &entry->current->run.saved;
    const clause *chosen = clause_for(body, saved->count);
    if (chosen == NULL) {
        return fail_argument_count(entry, body, saved->count);
    }
    if (!stack_reserve(&entry->cx, entry->current, saved->window, body->frame_size)) {
        return STEP_FAIL;
    }
    value *end = arguments_of(saved->window) + chosen->required;
    if (chosen->has_rest) {
        const value rest = list_from_array(&entry->cx, end, saved->count - chosen->required);
        if (rest == FAILED) {
            return STEP_FAIL;
        }
        *end++ = rest;
    }
    if (saved->tail) {
        copy_slots(saved->fp, saved->window, (size_t)(end - saved->window));
    } else {
        set_return_address(saved->window, saved->pc);
        saved->fp = saved->window;
    }
    saved->window = NULL;
    saved->pc = body->units + chosen->offset;
    return STEP_RUN;
}

/* The two functions below poll while they fill the window. `count` rises as they go, so that the
 * collector scans only the arguments that are in place. */

static step apply_to_list(vm_entry *entry, value procedure, value list) {
    const intptr_t length = measure_list(&entry->cx, list);
    if (length < 0 && length != LIST_INTERRUPTED) {
        wrong_type(&entry->cx, "a list as the last argument", list);
    }
    if (length < 0 || !reuse_window(entry, procedure, (size_t)length)) {
        return STEP_FAIL;
    }
    saved_registers *saved = &entry->current->run.saved;
    for (saved->count = 0; saved->count < (size_t)length && is_pair(list); list = cdr(list)) {
        arguments_of(saved->window)[saved->count++] = car(list);
        if (!count_step(&entry->cx, saved->count)) {
            return STEP_FAIL;
        }
    }
    return STEP_CALL;
}

static step apply_to_values(vm_entry *entry, value procedure, value values) {
    const size_t count = is_values(values) ? vector_length(values) : 1;
    if (!reuse_window(entry, procedure, count)) {
        return STEP_FAIL;
    }
    saved_registers *saved = &entry->current->run.saved;
    for (saved->count = 0; saved->count < count;) {
        arguments_of(saved->window)[saved->count] =
            is_values(values) ? vector_ref(values, saved->count) : values;
        if (!count_step(&entry->cx, ++saved->count)) {
            return STEP_FAIL;
        }
    }
    return STEP_CALL;
}

step after_primitive(vm_entry *entry, value result) {
    if (result != CONTROLLING) {
        return result == FAILED ? STEP_FAIL : finish_call(entry->current, result);
    }
    const control asked = entry->control;
    entry->control = (control){0};
    switch (asked.kind) {
    case CONTROL_APPLY:
        return apply_to_list(entry, asked.procedure, asked.argument);
    case CONTROL_APPLY_VALUES:
        return apply_to_values(entry, asked.procedure, asked.argument);
    case CONTROL_CAPTURE:
        return call_with_continuation(entry, asked.procedure);
    case CONTROL_DELIMIT:
        return call_delimited(entry, asked.procedure);
    case CONTROL_SUSPEND:
        return suspend(entry, asked.procedure);
    case CONTROL_CATCH:
        return call_continuation(entry, asked.procedure, car(asked.argument), cdr(asked.argument));
    case CONTROL_LEAVE:
        break;
    }
    return leave_activation(entry);
}

static value call_primitive(context *cx, const primitive *callee, const value *args, size_t count) {
    if (count < callee->minimum || count > callee->maximum) {
        return wrong_count(cx, callee->minimum, callee->maximum, count);
    }
    return callee->function(cx, args, count);
}

static value call_record_checked(context *cx, const record_procedure *callee, const value *args,
                                 size_t count) {
    if (count != callee->arity) {
        return wrong_count(cx, callee->arity, callee->arity, count);
    }
    const value result = call_record_procedure(cx, callee, args, count);
    if (result != ABSENT) {
        return result;
    }
    const string *name = as_string(symbol_name(as_record_type(callee->type)->name));
    const char *text = encode_utf8(cx, name->characters, name->length, NULL);
    return text == NULL
               ? FAILED
               : fail(cx, ERROR_TYPE, LIST(cx, args[0]), "expected a record of type %s, got", text);
}

/* Setting one is left to Scheme, since it calls the converter. */
static step call_parameter(vm_entry *entry, value callee, const value *args, size_t count) {
    context *cx = &entry->cx;
    if (count != 1) {
        return after_primitive(entry, count == 0 ? parameter_value(cx, callee)
                                                 : wrong_count(cx, 0, 1, count));
    }
    const value arguments = LIST(cx, callee, args[0]);
    return arguments != FAILED ? apply_to_list(entry, root_get(cx, ROOT_SET_PARAMETER), arguments)
                               : STEP_FAIL;
}

/* The call names a variable that is unbound, or a cell that a reload has forwarded. Machine code
 * that has made such a call is out of date. */
static step call_forwarded(vm_entry *entry) {
    saved_registers *saved = &entry->current->run.saved;
    const value variable = called_cell(saved->pc);
    const value callee = cell_value(variable);
    if (callee == ABSENT) {
        saved->window = NULL;
        return fail_unbound(entry, variable);
    }
    const code *caller = code_of_frame(saved->fp);
    count_miss(caller, caller->native.version);
    saved->window[SLOT_PROCEDURE] = callee;
    return STEP_CALL;
}

step call_saved_window(vm_entry *entry) {
    context *cx = &entry->cx;
    const value callee = saved_callee(entry->current);
    const saved_registers *saved = &entry->current->run.saved;
    const value *args = arguments_of(saved->window);
    const size_t count = saved->count;
    if (is_closure(callee)) {
        return enter_closure(entry, as_closure(callee)->code);
    }
    if (callee == ABSENT) {
        return call_forwarded(entry);
    }
    need_floating(entry->current);
    switch (is_object(callee) ? kind_of(callee) : KIND_COUNT) {
    case KIND_PRIMITIVE:
        return after_primitive(entry, call_primitive(cx, as_primitive(callee), args, count));
    case KIND_NATIVE:
        return after_primitive(entry, call_native(cx, object_of(callee), args, count));
    case KIND_RECORD_PROCEDURE:
        return after_primitive(entry, call_record_checked(cx, object_of(callee), args, count));
    case KIND_PARAMETER:
        return call_parameter(entry, callee, args, count);
    case KIND_CONTINUATION: {
        const value result = make_values(cx, args, count);
        return result == FAILED ? STEP_FAIL : call_continuation(entry, callee, result, ABSENT);
    }
    default:
        wrong_type(cx, "a procedure to call", callee);
        return STEP_FAIL;
    }
}

step run_frame_in_sandbox(vm_entry *entry, sandbox *box) {
    const value result = entry->cx.world->cross_into_sandbox(&entry->cx, box);
    activation *self = entry->current;
    return result != FAILED ? return_from(self, self->run.saved.fp, result) : STEP_FAIL;
}

bool take_steps(vm_entry *entry, step next) {
    while (next == STEP_CALL || next == STEP_FAIL) {
        next = next == STEP_CALL ? call_saved_window(entry) : handle_failure(entry);
    }
    return next == STEP_RUN;
}

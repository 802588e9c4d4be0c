/* Calls that the interpreter's fast path leaves: other procedures than closures, rest arguments,
 * a stack that must grow, and wrong calls. The caller's frame stays whole until the callee is known
 * to take the arguments, so that an error is placed at the call. */
#include "runtime/vm/run/slow-call.h"

#include "runtime/value/pair.h"
#include "runtime/value/parameter.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/run/continuation.h"
#include "runtime/vm/run/open-close.h"
#include "runtime/vm/run/raise.h"

/* Whether some count between the two is refused. */
static bool has_gap(const code *body, size_t minimum, size_t maximum) {
    for (const clause *each = body->clauses; each < body->clauses + body->clause_count; each++) {
        if (each->required > minimum && each->required <= maximum &&
            clause_for(body, each->required - 1) == NULL) {
            return true;
        }
    }
    return false;
}

static value no_clause(context *cx, const code *body, size_t count) {
    size_t minimum = SIZE_MAX;
    size_t maximum = 0;
    for (const clause *each = body->clauses; each < body->clauses + body->clause_count; each++) {
        const size_t most = each->has_rest ? SIZE_MAX : each->required;
        minimum = each->required < minimum ? each->required : minimum;
        maximum = most > maximum ? most : maximum;
    }
    if (body->clause_count > 1 && has_gap(body, minimum, maximum)) {
        return fail(cx, ERROR_ARITY, NIL, "no clause takes %zu argument%s", count,
                    count == 1 ? "" : "s");
    }
    return wrong_count(cx, minimum, maximum, count);
}

static step enter_closure(vm_entry *vm, const code *body) {
    activation *self = vm->current;
    const clause *chosen = clause_for(body, self->count);
    if (chosen == NULL) {
        no_clause(&vm->cx, body, self->count);
        return STEP_FAIL;
    }
    if (!stack_reserve(&vm->cx, self, self->window, body->frame_size)) {
        return STEP_FAIL;
    }
    size_t slots = 1 + chosen->required;
    if (chosen->has_rest) {
        const value rest =
            list_from_array(&vm->cx, self->window + slots, self->count - chosen->required);
        if (rest == FAILED) {
            return STEP_FAIL;
        }
        self->window[slots++] = rest;
    }
    if (self->tail) {
        memmove(self->fp, self->window, slots * sizeof(value));
    } else {
        self->window[-1] = (value)self->pc;
        self->fp = self->window;
    }
    self->window = NULL;
    self->pc = body->units + chosen->offset;
    return STEP_RUN;
}

/* Makes room in the window for a call of `procedure` with that many arguments. */
static bool reuse_window(vm_entry *vm, value procedure, size_t count) {
    activation *self = vm->current;
    if (!stack_reserve(&vm->cx, self, self->window, 1 + count)) {
        return false;
    }
    self->window[0] = procedure;
    self->count = count;
    return true;
}

static step apply_to_list(vm_entry *vm, value procedure, value list) {
    const intptr_t length = measure_list(&vm->cx, list);
    if (length < 0 && length != LIST_INTERRUPTED) {
        wrong_type(&vm->cx, "a list as the last argument", list);
    }
    if (length < 0 || !reuse_window(vm, procedure, (size_t)length)) {
        return STEP_FAIL;
    }
    activation *self = vm->current;
    for (self->count = 0; self->count < (size_t)length && is_pair(list); list = cdr(list)) {
        self->window[++self->count] = car(list);
        if (!count_step(&vm->cx, self->count)) {
            return STEP_FAIL;
        }
    }
    return STEP_CALL;
}

static step apply_to_values(vm_entry *vm, value procedure, value values) {
    const size_t count = is_values(values) ? vector_length(values) : 1;
    if (!reuse_window(vm, procedure, count)) {
        return STEP_FAIL;
    }
    activation *self = vm->current;
    for (self->count = 0; self->count < count;) {
        self->window[1 + self->count] =
            is_values(values) ? vector_ref(values, self->count) : values;
        if (!count_step(&vm->cx, ++self->count)) {
            return STEP_FAIL;
        }
    }
    return STEP_CALL;
}

step after_primitive(vm_entry *vm, value result) {
    if (result != CONTROLLING) {
        return result == FAILED ? STEP_FAIL : finish_call(vm->current, result);
    }
    const control asked = vm->control;
    vm->control = (control){0};
    switch (asked.kind) {
    case CONTROL_APPLY:
        return apply_to_list(vm, asked.procedure, asked.argument);
    case CONTROL_APPLY_VALUES:
        return apply_to_values(vm, asked.procedure, asked.argument);
    case CONTROL_CAPTURE:
        return call_with_continuation(vm, asked.procedure);
    case CONTROL_DELIMIT:
        return call_delimited(vm, asked.procedure);
    case CONTROL_SUSPEND:
        return suspend(vm, asked.procedure);
    case CONTROL_CATCH:
        return call_continuation(vm, asked.procedure, car(asked.argument), cdr(asked.argument));
    case CONTROL_LEAVE:
        break;
    }
    return leave_activation(vm);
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

step call_window(vm_entry *vm) {
    vm->current->dirty = true;
    context *cx = &vm->cx;
    const value callee = vm->current->window[0];
    const value *args = vm->current->window + 1;
    const size_t count = vm->current->count;
    if (is_closure(callee)) {
        return enter_closure(vm, as_closure(callee)->code);
    }
    need_floating(vm->current);
    switch (is_object(callee) ? kind_of(callee) : KIND_COUNT) {
    case KIND_PRIMITIVE:
        return after_primitive(vm, call_primitive(cx, as_primitive(callee), args, count));
    case KIND_NATIVE: {
        const native *self = object_of(callee);
        return after_primitive(vm, self->call(cx, self, args, count));
    }
    case KIND_RECORD_PROCEDURE:
        return after_primitive(vm, call_record_checked(cx, object_of(callee), args, count));
    case KIND_PARAMETER:
        return after_primitive(vm, count == 0 ? parameter_value(cx, callee)
                                              : wrong_count(cx, 0, 0, count));
    case KIND_CONTINUATION: {
        const value result = make_values(cx, args, count);
        return result == FAILED ? STEP_FAIL : call_continuation(vm, callee, result, ABSENT);
    }
    default:
        wrong_type(cx, "a procedure to call", callee);
        return STEP_FAIL;
    }
}

step after_underflow(vm_entry *vm, value result) {
    activation *self = vm->current;
    if (self->below.segment == NULL) {
        close_nested(vm);
        return finish_call(vm->current, result);
    }
    self->fp = stack_bottom(self);
    self->fp[0] = FALSE_VALUE;
    value *callee = stack_underflow(&vm->cx, self);
    return callee != NULL ? return_from(self, callee, result) : STEP_FAIL;
}

bool take_steps(vm_entry *vm, step next) {
    vm->current->dirty = true;
    while (next == STEP_CALL || next == STEP_FAIL) {
        next = next == STEP_CALL ? call_window(vm) : handle_failure(vm);
    }
    return next == STEP_RUN;
}

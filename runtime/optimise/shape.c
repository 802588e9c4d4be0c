/* Recognises known values, and the calls that are binding forms. */
#include "runtime/optimise/shape.h"

#include "runtime/value/cell.h"
#include "runtime/value/label.h"
#include "runtime/value/symbol.h"

value clause_taking(value lambda, uint32_t count) {
    for (; is_true(lambda); lambda = as_node(lambda)->parts[LAMBDA_NEXT]) {
        const node *clause = as_node(lambda);
        if (count == parameter_count(clause) ||
            (count > parameter_count(clause) && is_true(clause->parts[LAMBDA_REST]))) {
            break;
        }
    }
    return lambda;
}

value known_value(value expression) {
    const node *form = as_node(expression);
    if (form->type == NODE_GLOBAL && as_cell(form->parts[0])->sealed) {
        return slot_get(&as_cell(form->parts[0])->contents);
    }
    return form->type == NODE_CONSTANT ? form->parts[0] : ABSENT;
}

/* A constant may be a user's own procedure of the same name, in a form that was built for eval. */
bool calls_built_in(const node *call, const char *name) {
    const value callee = known_value(call->parts[0]);
    return (is_kind(callee, KIND_PRIMITIVE) || as_node(call->parts[0])->type == NODE_GLOBAL) &&
           is_symbol_named(label_of(callee), name);
}

inline_call inline_call_of(const node *call) {
    const value *parts = call->parts;
    if (is_plain_lambda(parts[0]) && parameter_count(as_node(parts[0])) == call->count - 1) {
        return (inline_call){as_node(parts[0]), FALSE_VALUE};
    }
    if (call->count != 3 || !is_plain_lambda(parts[1])) {
        return (inline_call){NULL, FALSE_VALUE};
    }
    if (calls_built_in(call, "%apply-values")) {
        return (inline_call){as_node(parts[1]), parts[2]};
    }
    if (is_plain_lambda(parts[2]) && parameter_count(as_node(parts[1])) == 0 &&
        calls_built_in(call, "call-with-values")) {
        return (inline_call){as_node(parts[2]), as_node(parts[1])->parts[LAMBDA_BODY]};
    }
    return (inline_call){NULL, FALSE_VALUE};
}

const node *continuation_receiver_of(const node *call) {
    return call->count == 2 && is_plain_lambda(call->parts[1]) &&
                   parameter_count(as_node(call->parts[1])) == 1 &&
                   calls_built_in(call, "call-with-current-continuation")
               ? as_node(call->parts[1])
               : NULL;
}

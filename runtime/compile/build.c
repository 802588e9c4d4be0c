/* Builds nodes of the portable form, at the expander's current place. */
#include "runtime/compile/build.h"

#include "runtime/compile/environment.h"
#include "runtime/compile/state.h"

value build_from(expander *x, node_type type, const value_buffer *parts) {
    return make_node(x->cx, type, x->where, parts->items, parts->count);
}

value build_constant(expander *x, value datum) {
    return BUILD(x, NODE_CONSTANT, datum);
}

value build_quotation(expander *x, value datum) {
    return build_constant(x, strip_aliases(x->cx, datum));
}

value build_variable(expander *x, value identifier, position where) {
    return NODE(x->cx, NODE_VARIABLE, where, name_of(identifier),
                make_boolean(is_alias(identifier)));
}

value build_temporary(expander *x, const char *name) {
    return BUILD(x, NODE_VARIABLE, intern_c(x->cx, name), TRUE_VALUE);
}

value build_reference(expander *x, value variable) {
    return BUILD(x, is_cell(variable) ? NODE_GLOBAL : NODE_LOCAL, variable);
}

value build_primitive(expander *x, const char *name) {
    const value key = intern_c(x->cx, name);
    const value found =
        key == FAILED ? FAILED : unforced_binding(state_get(x->cx, STATE_PRIMITIVES), key);
    if (found == ABSENT) {
        return syntax_error(x, FALSE_VALUE, "this build lacks the primitive", key);
    }
    return BUILD(x, NODE_GLOBAL, found);
}

value build_sequence(expander *x, const value_buffer *expressions) {
    if (expressions->count == 0) {
        return build_constant(x, UNSPECIFIED);
    }
    return expressions->count == 1 ? expressions->items[0]
                                   : build_from(x, NODE_SEQUENCE, expressions);
}

value build_chain(expander *x, node_type type, value_buffer *pairs, value last) {
    if (pairs->count == 0) {
        return last;
    }
    return buffer_push(x->cx, pairs, last) ? build_from(x, type, pairs) : FAILED;
}

value build_lambda(expander *x, const value_buffer *required, value rest, value body_node) {
    const size_t count = LAMBDA_PARAMETERS + required->count;
    value *parts = body_node == FAILED ? NULL : allocate(x->cx, count * sizeof(value));
    if (parts == NULL) {
        return FAILED;
    }
    parts[LAMBDA_NAME] = parts[LAMBDA_DOCUMENTATION] = parts[LAMBDA_NEXT] = FALSE_VALUE;
    parts[LAMBDA_HOME] = x->home;
    parts[LAMBDA_BODY] = body_node;
    parts[LAMBDA_REST] = rest;
    for (size_t i = 0; i < required->count; i++) {
        parts[LAMBDA_PARAMETERS + i] = required->items[i];
    }
    return make_node(x->cx, NODE_LAMBDA, x->where, parts, count);
}

value name_lambda(value expression, value identifier) {
    if (expression == FAILED || as_node(expression)->type != NODE_LAMBDA ||
        is_true(as_node(expression)->parts[LAMBDA_NAME])) {
        return expression;
    }
    for (value clause = expression; is_true(clause); clause = as_node(clause)->parts[LAMBDA_NEXT]) {
        set_unlowered_part(clause, LAMBDA_NAME, name_of(identifier));
    }
    return expression;
}

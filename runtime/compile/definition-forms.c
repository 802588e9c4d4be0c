/* The definitions of variables: define, define-values and %define-default. */
#include "runtime/compile/forms.h"
#include "runtime/compile/lambda-forms.h"

static value expand_curried(expander *x, value form, value headers, value scope);

static value expand_outer_procedure(expander *x, value form, value headers, value scope) {
    const value inner = make_scope(x->cx, scope);
    parameters taken;
    if (!bind_formals(x, form, head(headers), inner, &taken)) {
        return FAILED;
    }
    const value result = expand_curried(x, form, tail(headers), inner);
    return build_lambda(x, &taken.required, taken.rest, result);
}

/* (define ((name a) b) body) is (define (name a) (lambda (b) body)). `headers` are the lists of
 * formals, outermost procedure first. */
static value expand_curried(expander *x, value form, value headers, value scope) {
    const position outer = x->where;
    if (!descend(x, FALSE_VALUE)) {
        return FAILED;
    }
    const value result = tail(headers) == NIL
                             ? expand_procedure(x, form, head(headers), tail(tail(form)), scope)
                             : expand_outer_procedure(x, form, headers, scope);
    ascend(x, outer);
    return result;
}

/* `code` is (form . headers). */
static value finish_procedure(expander *x, value code, value scope) {
    return expand_curried(x, car(code), cdr(code), scope);
}

static bool scan_define(expander *x, value form, body *into) {
    value holder = tail(form);
    value headers = NIL;
    for (size_t depth = 0; is_pair(head(holder)) && depth < MAX_NESTING; depth++) {
        holder = head(holder);
        headers = cons(x->cx, tail(holder), headers);
    }
    if (headers == NIL && is_longer_than(form, 3)) {
        syntax_error(x, head(form), "expected (define variable expression), got", form);
        return false;
    }
    const value variable = declare_variable(x, into, form, identifier_in(x, form, holder));
    if (headers != NIL) {
        return add_entry(x, into, variable, finish_procedure, cons(x->cx, form, headers));
    }
    const value init = tail(tail(form));
    return init != NIL ? add_entry(x, into, variable, expand, init)
                       : add_entry(x, into, variable, NULL, build_constant(x, UNSPECIFIED));
}

static bool scan_define_default(expander *x, value form, body *into) {
    const value identifier = identifier_in(x, form, tail(form));
    const value variable =
        identifier != FAILED ? declare_default(x, into, form, identifier) : FAILED;
    return variable == FALSE_VALUE || add_entry(x, into, variable, expand, tail(tail(form)));
}

/* `code` is (form . formals). Yields a vector of the values, one for each of the formals. */
static value finish_values(expander *x, value code, value scope) {
    parameters consumer;
    value_buffer call = {0};
    if (!bind_formals(x, car(code), cdr(code), make_scope(x->cx, scope), &consumer) ||
        !buffer_push(x->cx, &call, build_primitive(x, "vector"))) {
        return FAILED;
    }
    for (size_t i = 0; i < consumer.required.count; i++) {
        if (!safepoint(x->cx) ||
            !buffer_push(x->cx, &call, build_reference(x, consumer.required.items[i]))) {
            return FAILED;
        }
    }
    if (is_true(consumer.rest) && !buffer_push(x->cx, &call, build_reference(x, consumer.rest))) {
        return FAILED;
    }
    const value producer = expand(x, tail(tail(car(code))), scope);
    return build_receive(x, &consumer, build_from(x, NODE_CALL, &call), producer);
}

static bool define_element(expander *x, value form, body *into, value holder, value values,
                           intptr_t index) {
    const value identifier = holder == FAILED ? FAILED : identifier_in(x, form, holder);
    const value variable = declare_variable(x, into, form, identifier);
    return spend(x, COST_FORM) && add_entry(x, into, variable, NULL,
                                            BUILD_CALL(x, "vector-ref", build_reference(x, values),
                                                       build_constant(x, make_fixnum(index))));
}

static bool scan_define_values(expander *x, value form, body *into) {
    value formals = head(tail(form));
    const intptr_t length = measure_list(x->cx, formals);
    if (length == LIST_CIRCULAR || length == LIST_INTERRUPTED) {
        return length == LIST_CIRCULAR && malformed(x, form, "formals", tail(form)) != FAILED;
    }
    const value values = declare_temporary(x, into, "values");
    if (!add_entry(x, into, values, finish_values, cons(x->cx, form, formals))) {
        return false;
    }
    intptr_t index = 0;
    for (; is_pair(formals); formals = cdr(formals)) {
        if (!define_element(x, form, into, formals, values, index++)) {
            return false;
        }
    }
    return formals == NIL ||
           define_element(x, form, into, cons(x->cx, formals, NIL), values, index);
}

const core_syntax definition_forms[] = {
    {"define", "variable expression",
     "Defines a variable. (define (name . formals) body ...) defines a procedure.", 1, ANY_NUMBER,
     .scan = scan_define},
    {"%define-default", "variable expression",
     "Defines a variable, unless the name has a meaning that did not come from this form.", 2, 2,
     .scan = scan_define_default},
    {"define-values", "formals expression",
     "Defines a variable for each of the expression's values.", 2, 2, .scan = scan_define_values},
    {0},
};

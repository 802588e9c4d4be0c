/* lambda and case-lambda, and the parameter lists that other forms have too. */
#include "runtime/compile/lambda-forms.h"

#include "runtime/compile/forms.h"
#include "runtime/value/string.h"

value bind_variable(expander *x, value form, value holder, value scope) {
    const value identifier = holder == FAILED ? FAILED : identifier_in(x, form, holder);
    if (identifier == FAILED || scope == FAILED || !spend(x, COST_FORM)) {
        return FAILED;
    }
    if (scope_get(scope, identifier) != ABSENT) {
        x->where = place_of(x, holder);
        return syntax_error(x, head(form), "duplicate variable", identifier);
    }
    const value variable = build_variable(x, identifier, place_of(x, holder));
    return variable != FAILED && scope_bind(x->cx, scope, identifier, variable) ? variable : FAILED;
}

bool bind_formals(expander *x, value form, value formals, value scope, parameters *out) {
    *out = (parameters){.rest = FALSE_VALUE};
    for (; is_pair(formals); formals = cdr(formals)) {
        if (!buffer_push(x->cx, &out->required, bind_variable(x, form, formals, scope))) {
            return false;
        }
    }
    if (formals != NIL) {
        out->rest = bind_variable(x, form, cons(x->cx, formals, NIL), scope);
    }
    return out->rest != FAILED && scope != FAILED;
}

/* Takes a docstring off the front of a list that has more in it. */
static value take_documentation(value *forms) {
    const value first = head(*forms);
    if (!is_string(first) || tail(*forms) == NIL) {
        return FALSE_VALUE;
    }
    *forms = tail(*forms);
    return first;
}

value expand_procedure(expander *x, value form, value formals, value forms, value scope) {
    const value inner = make_scope(x->cx, scope);
    parameters taken;
    if (!bind_formals(x, form, formals, inner, &taken)) {
        return FAILED;
    }
    const value documentation = take_documentation(&forms);
    const value made =
        build_lambda(x, &taken.required, taken.rest, expand_body(x, form, forms, inner));
    if (made != FAILED) {
        set_unlowered_part(made, LAMBDA_DOCUMENTATION, documentation);
    }
    return made;
}

value build_receive(expander *x, const parameters *consumer, value body_node, value producer) {
    const value procedure = build_lambda(x, &consumer->required, consumer->rest, body_node);
    return BUILD_CALL(x, "%apply-values", procedure, producer);
}

static value expand_lambda(expander *x, value form, value scope) {
    return expand_procedure(x, form, head(tail(form)), tail(tail(form)), scope);
}

static value expand_clause(expander *x, value form, value holder, value scope) {
    if (!check_list(x, form, holder, 2, ANY_NUMBER, "(formals body ...)")) {
        return FAILED;
    }
    return expand_procedure(x, form, head(head(holder)), tail(head(holder)), scope);
}

static value expand_case_lambda(expander *x, value form, value scope) {
    value clauses = tail(form);
    const value documentation = take_documentation(&clauses);
    if (!is_pair(clauses)) {
        return build_primitive(x, "%no-clauses");
    }
    const value first = expand_clause(x, form, clauses, scope);
    value last = first;
    for (clauses = cdr(clauses); last != FAILED && is_pair(clauses); clauses = cdr(clauses)) {
        const value next = expand_clause(x, form, clauses, scope);
        set_unlowered_part(last, LAMBDA_NEXT, next);
        last = next;
    }
    if (last == FAILED) {
        return FAILED;
    }
    if (is_true(documentation)) {
        set_unlowered_part(first, LAMBDA_DOCUMENTATION, documentation);
    }
    return first;
}

const core_syntax lambda_forms[] = {
    {"lambda", "formals body ...", "Returns a procedure.", 2, ANY_NUMBER, .expand = expand_lambda},
    {"case-lambda", "(formals body ...) ...",
     "Returns a procedure that runs the first clause whose formals fit its arguments.", 0,
     ANY_NUMBER, .expand = expand_case_lambda},
    {0},
};

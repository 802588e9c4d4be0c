/* Runs the passes of lowering in order: variable analysis, and then code generation. */
#include "runtime/bytecode/lower.h"

#include "runtime/bytecode/analyse-variables.h"
#include "runtime/bytecode/codegen.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"

value lower_inner(context *cx, value lambda, value outer) {
    map variables = {0};
    for (value rest = outer; is_pair(rest); rest = cdr(rest)) {
        if (!declare_outer(cx, &variables, car(car(rest)), is_true(cdr(car(rest))))) {
            return FAILED;
        }
    }
    if (!analyse_variables(cx, &variables, lambda)) {
        return FAILED;
    }
    for (value rest = outer; is_pair(rest); rest = cdr(rest)) {
        if (facts_of(&variables, car(car(rest)))->boxed != is_true(cdr(car(rest)))) {
            return FALSE_VALUE;
        }
    }
    return generate_code(cx, lambda, &variables);
}

/* An expression that has a source position is taken out of tail position, so that its frame stays
 * on the stack and an error can always be given a position. An expression that a program built for
 * eval has no position, and keeps its tail calls, as R7RS requires. */
static value top_level_body(context *cx, value expression) {
    const position where = as_node(expression)->position;
    if (!is_true(where.file)) {
        return expression;
    }
    const value result = NODE(cx, NODE_VARIABLE, where, intern_c(cx, "result"), TRUE_VALUE);
    return NODE(cx, NODE_LET, where, result, expression, NODE(cx, NODE_LOCAL, where, result));
}

value lower(context *cx, value expression, value home) {
    if (expression == FAILED) {
        return FAILED;
    }
    const value lambda =
        NODE(cx, NODE_LAMBDA, as_node(expression)->position, intern_c(cx, "top level"), FALSE_VALUE,
             FALSE_VALUE, home, top_level_body(cx, expression), FALSE_VALUE);
    map variables = {0};
    if (lambda == FAILED || !analyse_variables(cx, &variables, lambda)) {
        return FAILED;
    }
    const value body = generate_code(cx, lambda, &variables);
    return body == FAILED ? FAILED : make_closure(cx, as_code(body), 0);
}

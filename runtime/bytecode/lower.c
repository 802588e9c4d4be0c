/* Runs the passes of lowering in order: the optimiser, variable analysis, and code generation. */
#include "runtime/bytecode/lower.h"

#include "runtime/bytecode/analyse-variables.h"
#include "runtime/bytecode/codegen.h"
#include "runtime/optimise/optimise.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"

static value source_of_closed(value procedure) {
    const code *body = as_closure(procedure)->code;
    return vector_length(body->captured) == 0 ? body->source : FALSE_VALUE;
}

/* `lambda` is a term if `optimised`. Otherwise as lower_inner. */
static value lower_tree(context *cx, value lambda, value outer, bool optimised) {
    map variables = {0};
    for (value rest = outer; is_pair(rest); rest = cdr(rest)) {
        if (!declare_outer(cx, &variables, car(car(rest)), is_true(cdr(car(rest))))) {
            return FAILED;
        }
    }
    if (lambda == FAILED || !analyse_variables(cx, &variables, lambda, optimised)) {
        return FAILED;
    }
    for (value rest = outer; is_pair(rest); rest = cdr(rest)) {
        if (facts_of(&variables, car(car(rest)))->boxed != is_true(cdr(car(rest)))) {
            return FALSE_VALUE;
        }
    }
    return generate_code(cx, lambda, &variables, optimised);
}

static bool ran_out_of_stack(const context *cx) {
    return is_error_of_kind(cx->condition, ERROR_STACK_OVERFLOW);
}

/* The built-in libraries are lowered at each start, and are written so as not to need the
 * optimiser. Optimised code is nested more deeply, so code that is too deep for it goes without. */
value lower_inner(context *cx, value lambda, value outer) {
    if (!cx->world->settings.skips_optimiser && is_true(as_node(lambda)->parts[LAMBDA_HOME])) {
        const value stored = cx->condition;
        const value body = lower_tree(cx, optimise(cx, lambda, source_of_closed), outer, true);
        if (body != FAILED || !ran_out_of_stack(cx)) {
            return body;
        }
        cx->condition = stored;
    }
    return lower_tree(cx, lambda, outer, false);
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
    const value body = lambda != FAILED ? lower_inner(cx, lambda, NIL) : FAILED;
    return body == FAILED ? FAILED : make_closure(cx, as_code(body), 0);
}

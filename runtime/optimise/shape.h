/* Recognises the shapes of tree that both the optimiser and code generation treat specially. */
#ifndef RUNTIME_OPTIMISE_SHAPE_H
#define RUNTIME_OPTIMISE_SHAPE_H

#include "runtime/code/node.h"

static inline bool is_lambda(value expression) {
    return as_node(expression)->type == NODE_LAMBDA;
}

/* Whether the expression is a lambda with one clause and no rest parameter. */
static inline bool is_plain_lambda(value expression) {
    const node *lambda = as_node(expression);
    return is_lambda(expression) && !is_true(lambda->parts[LAMBDA_REST]) &&
           !is_true(lambda->parts[LAMBDA_NEXT]);
}

/* The number of required parameters of one clause. */
static inline uint32_t parameter_count(const node *lambda) {
    return lambda->count - LAMBDA_PARAMETERS;
}

/* The clause of a lambda that a call with that many arguments runs, or #f. */
value clause_taking(value lambda, uint32_t count);

/* The value of a constant or of a sealed variable; ABSENT for any other expression. */
value known_value(value expression);

/* Whether the call's operator is known to be the built-in procedure of that name. */
bool calls_built_in(const node *call, const char *name);

/* Whether comparing anything with this value by eqv? gives the same answer as by eq?. */
static inline bool has_identity(value v) {
    return is_fixnum(v) || (has_tag(v, TAG_IMMEDIATE) && v != ABSENT) || is_kind(v, KIND_SYMBOL);
}

/* A call that can be compiled as a binding form: ((lambda (x ...) body) operand ...) as a let, or
 * call-with-values on lambdas as a let-values. */
typedef struct {
    const node *lambda; /* gives the variables and the body; NULL for any other call */
    value producer;     /* the expression whose values are bound; #f to bind the operands */
} inline_call;

/* Recognises such a call. */
inline_call inline_call_of(const node *call);

/* The lambda of (call/cc (lambda (k) body)); NULL for any other call. */
const node *continuation_receiver_of(const node *call);

#endif

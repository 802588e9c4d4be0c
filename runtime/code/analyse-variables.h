/* What lowering must know of each variable before it emits anything. */
#ifndef RUNTIME_CODE_ANALYSE_VARIABLES_H
#define RUNTIME_CODE_ANALYSE_VARIABLES_H

#include "runtime/code/assemble.h"
#include "runtime/value/map.h"

typedef struct tail_scope tail_scope;
typedef struct call_record call_record;

typedef struct {
    /* It is assigned, or used before its letrec has given it a value. Frames are copied by
     * call/cc, so such a variable lives in a box. */
    bool boxed;
    /* It names a lambda that is only ever called, and only in tail position: a jump will do. */
    bool is_loop;

    /* The analysis's own. */
    bool initialised;
    const node *lambda;
    const call_record *calls;

    /* Lowering fills in the rest. */
    const void *owner; /* the procedure in whose frame it lies */
    bool awaited;      /* its closure is yet to be made, though a sibling's may name it */
    uint32_t location; /* its register; for a loop, that of its first parameter */
    value constant;    /* its value if that is known, or else ABSENT */
    label start;       /* a loop's */
} variable_facts;

/* Gives each variable of the expression its facts. */
bool analyse_variables(context *cx, map *variables, value expression);

/* Call it first for each free variable of the expression. */
bool declare_outer(context *cx, map *variables, value variable, bool boxed);

static inline variable_facts *facts_of(const map *variables, value variable) {
    return (variable_facts *)map_get(variables, variable);
}

static inline bool is_lambda(value expression) {
    return as_node(expression)->type == NODE_LAMBDA;
}

static inline uint32_t parameter_count(const node *lambda) {
    return lambda->count - LAMBDA_PARAMETERS;
}

/* Lambdas that a letrec binds one after another are made together, so they may name each other
 * freely. This gives the part after those that start at `first`. */
uint32_t end_of_lambdas(const node *letrec, uint32_t first);

/* A call that is no more than a binding form. */
typedef struct {
    const node *lambda; /* whose parameters are bound and whose body runs; NULL for a real call */
    value producer;     /* the expression whose values are bound; #f to bind the operands */
} inline_call;

inline_call inline_call_of(const node *call);

/* Whether the expression may refer to the variable. It gives up, and says yes, on a large one. */
bool may_mention(value expression, value variable);

#endif

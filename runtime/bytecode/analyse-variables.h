/* Variable analysis, the first pass of lowering. It finds the local variables that need a box
 * (assignment conversion), and the local procedures that can become jumps (contification). */
#ifndef RUNTIME_BYTECODE_ANALYSE_VARIABLES_H
#define RUNTIME_BYTECODE_ANALYSE_VARIABLES_H

#include "runtime/bytecode/assemble.h"
#include "runtime/value/map.h"

typedef struct tail_scope tail_scope;
typedef struct call_record call_record;

/* What lowering knows of one local variable. */
typedef struct {
    /* The variable is assigned, or is used before its letrec has initialised it. It lives in a box,
     * since closures and call/cc copy the values in a frame. */
    bool boxed;
    /* The variable is bound to a lambda that is only ever called, and always in tail position of
     * its letrec. Such a loop has no closure, and each call is a jump. */
    bool is_loop;

    /* The working state of the analysis. */
    bool initialised;         /* at the point that the analysis has reached */
    const node *lambda;       /* for a possible loop, its lambda */
    const call_record *calls; /* for a possible loop, the calls seen so far */

    /* Code generation fills in the rest. */
    const void *owner; /* the frame_plan of the procedure that binds the variable */
    bool init_pending; /* it is an unboxed letrec variable whose register is not yet set */
    uint32_t location; /* its register; for a loop, that of its first parameter */
    value constant;    /* its value if that is known, or else ABSENT */
    label start;       /* for a loop, the start of its body */
} variable_facts;

/* Adds to `variables` the facts of each variable that the expression binds. False if the heap or
 * the C stack is full, or after an interrupt. */
bool analyse_variables(context *cx, map *variables, value expression);

/* Adds the facts of a free variable. Call it for each of them before analyse_variables. */
bool declare_outer(context *cx, map *variables, value variable, bool boxed);

/* The facts of a variable, which must have been analysed or declared. */
static inline variable_facts *facts_of(const map *variables, value variable) {
    return (variable_facts *)map_get(variables, variable);
}

static inline bool is_lambda(value expression) {
    return as_node(expression)->type == NODE_LAMBDA;
}

/* The number of required parameters of one clause. */
static inline uint32_t parameter_count(const node *lambda) {
    return lambda->count - LAMBDA_PARAMETERS;
}

/* Finds the end of the run of consecutive lambda bindings that starts at part `first` of a letrec.
 * Returns the index just past the run, or `first` if the binding there is not a lambda. The
 * closures of one run are allocated together, so they can refer to each other without boxes. */
uint32_t end_of_lambdas(const node *letrec, uint32_t first);

/* A call that can be compiled as a binding form: ((lambda (x ...) body) operand ...) as a let, or
 * call-with-values on lambdas as a let-values. */
typedef struct {
    const node *lambda; /* gives the variables and the body; NULL for any other call */
    value producer;     /* the expression whose values are bound; #f to bind the operands */
} inline_call;

/* Recognises such a call. */
inline_call inline_call_of(const node *call);

/* Whether the expression may refer to the variable. The answer for a large expression is a
 * conservative yes. */
bool may_mention(value expression, value variable);

#endif

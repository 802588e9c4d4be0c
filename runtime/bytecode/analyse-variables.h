/* Variable analysis, the first pass of lowering. It finds the local variables that need a box
 * (assignment conversion), and the local procedures and continuations that can become jumps
 * (contification). */
#ifndef RUNTIME_BYTECODE_ANALYSE_VARIABLES_H
#define RUNTIME_BYTECODE_ANALYSE_VARIABLES_H

#include "runtime/bytecode/assemble.h"
#include "runtime/optimise/shape.h"
#include "runtime/value/map.h"

typedef struct tail_scope tail_scope;
typedef struct call_record call_record;
typedef struct escape_point escape_point;

/* What lowering knows of one local variable. */
typedef struct {
    /* The variable is assigned, or is used before its letrec has initialised it. It lives in a box,
     * since closures and call/cc copy the values in a frame. */
    bool boxed;
    /* The variable is bound to a lambda that is only ever called, and always in tail position of
     * its letrec. Such a loop has no closure, and each call is a jump. */
    bool is_loop;
    /* The variable is the continuation that call/cc gives to a lambda. It is only ever called, and
     * only from the same frame. So nothing is captured, and each call is a jump. */
    bool is_escape;

    /* The working state of the analysis. */
    bool initialised;         /* at the point that the analysis has reached */
    const node *lambda;       /* for a possible loop, its lambda */
    const call_record *calls; /* for a possible loop or escape, the calls seen so far */

    /* Code generation fills in the rest. */
    const void *owner;        /* the frame_plan of the procedure that binds the variable */
    bool init_pending;        /* it is an unboxed letrec variable whose register is not yet set */
    uint32_t location;        /* its register; for a loop, that of its first parameter */
    value constant;           /* its value if that is known, or else ABSENT */
    label start;              /* for a loop, the start of its body */
    escape_point *escape;     /* for an escape, where it leads */
    inlining_number inlining; /* the inlined call that binds it */
    value alias_of; /* the variable whose register it shares, being a copy of that; or #f */
} variable_facts;

/* Adds to `variables` the facts of each variable that the expression binds. It looks for escapes
 * only if `from_terms`, that is, in optimised code. False if the heap or
 * the C stack is full, or after an interrupt. */
bool analyse_variables(context *cx, map *variables, value expression, bool from_terms);

/* Adds the facts of a free variable. Call it for each of them before analyse_variables. */
bool declare_outer(context *cx, map *variables, value variable, bool boxed);

/* The facts of a variable, which must have been analysed or declared. */
static inline variable_facts *facts_of(const map *variables, value variable) {
    return (variable_facts *)map_get(variables, variable);
}

/* Whether the letrec binds a loop. */
static inline bool is_loop_form(const map *variables, const node *letrec) {
    return letrec->count == 3 && is_true(letrec->parts[0]) &&
           facts_of(variables, letrec->parts[0])->is_loop;
}

/* Finds the end of the run of consecutive lambda bindings that starts at part `first` of a letrec.
 * Returns the index just past the run, or `first` if the binding there is not a lambda. The
 * closures of one run are allocated together, so they can refer to each other without boxes. */
uint32_t end_of_lambdas(const node *letrec, uint32_t first);

/* Whether the expression may refer to the variable, or an alias of it. The answer for a large
 * expression is a conservative yes. */
bool may_mention(const map *variables, value expression, value variable);

#endif

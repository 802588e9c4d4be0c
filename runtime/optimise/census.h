/* The census counts how each local variable is used, before each round of rewriting.
 *
 * A lambda is *savable* if a program can get hold of its closure, and so save that in an image:
 * because it is used as a value, or because another savable lambda refers to it. An image stores a
 * closure as its original lambda and the values of that lambda's free variables. So a procedure
 * that a savable lambda refers to has to remain a closure: it may be copied, but not moved. */
#ifndef RUNTIME_OPTIMISE_CENSUS_H
#define RUNTIME_OPTIMISE_CENSUS_H

#include "runtime/optimise/term.h"

typedef struct lambda_scope lambda_scope;

/* How far a round of rewriting has got with a local procedure. */
typedef enum { NOT_REWRITTEN, BEING_REWRITTEN, REWRITTEN, MOVED } rewrite_state;

typedef struct {
    bool is_assigned;
    uint32_t references;

    /* These are for a *local procedure*: a variable of a letrec that binds only lambdas. */
    value lambda;              /* #f for any other variable */
    uint32_t calls;            /* the references that are calls with a fitting count of operands */
    uint32_t inner_references; /* those in its own lambda */
    bool recurs_as_loop;       /* all those are calls in tail position of the lambda */
    bool is_free_in_savable;

    /* The working state of the census. */
    const lambda_scope *binder; /* the lambda around the variable's letrec */
    lambda_scope *own;
    bool is_open; /* the census is inside its lambda */

    /* Rewriting fills in the rest. */
    rewrite_state state;
    value constant; /* its value if that is known, or else ABSENT */
} usage;

/* Maps each variable that the term binds to its `usage`. `effort` bounds the steps that are not
 * linear in the term's size; past that, the answers err on the safe side. False on failure. */
bool take_census(context *cx, map *usages, value term, size_t effort);

/* NULL for a variable that the census did not see bound. */
static inline usage *usage_of(const map *usages, value variable) {
    const value found = map_get(usages, variable);
    return found != ABSENT ? (usage *)found : NULL;
}

/* The usage of the local procedure that the expression names, if that is never assigned; or NULL.
 */
static inline usage *procedure_named(const map *usages, value expression) {
    const node *form = as_node(expression);
    usage *found = form->type == NODE_LOCAL ? usage_of(usages, form->parts[0]) : NULL;
    return found != NULL && is_true(found->lambda) && !found->is_assigned ? found : NULL;
}

#endif

/* What the compiler takes a call's callee to be, and the window that it makes for that callee. */
#ifndef RUNTIME_NATIVE_COMPILE_CALLEE_H
#define RUNTIME_NATIVE_COMPILE_CALLEE_H

#include "runtime/native/compile/operation.h"

typedef struct expected_callee {
    value variable;   /* the cell that the call names, or NULL */
    slot_index slot;  /* where the callee is; for a variable, once it has been loaded or checked */
    value sample;     /* what it is taken to be, or NULL */
    const code *body; /* its code, if it is taken to be a closure; there may be no sample */
} expected_callee;

/* Decides what to take the current call's callee for. */
expected_callee find_callee(compiler *c, const operation *call);

/* Whether to guess at the current call, given how often guesses there have missed. */
bool is_worth_guessing(const compiler *c, const expected_callee *found);

/* Whether check_callee may be used for a closure. The check keeps what it compares with alive after
 * a redefinition, so that must not lead to much data. */
bool can_check(const compiler *c, const expected_callee *target);

/* Exits with a miss unless the callee is what it was taken for. It is then in its slot. */
void check_callee(compiler *c, const expected_callee *target);

/* Puts the callee in its slot, whatever it is. */
void load_callee(compiler *c, const expected_callee *target);

/* Builds the clause's rest list, if it has one, aside from the window. So an exit is still possible
 * afterwards; but not a safepoint, which would not find the list. */
void build_rest_list(compiler *c, const operation *call, const clause *chosen);

/* Makes the window the callee's frame, and gives the count of its parameters. */
uint32_t fill_window(compiler *c, const operation *call, const expected_callee *target,
                     const clause *chosen, bool with_closure);

const site *first_site_of(const code *body, const clause *which);

/* Whether the clause reads its free variables, or refers to its own closure. */
bool needs_closure(const code *body, const clause *which);

#endif

/* The state of one expansion: its place in the source, its limits and its errors.
 *
 * A symbol has no place of its own, so code is passed around by its *holder*, the pair whose car it
 * is. A holder's place is that of its car. */
#ifndef RUNTIME_COMPILE_EXPANDER_H
#define RUNTIME_COMPILE_EXPANDER_H

#include "runtime/compile/library.h"
#include "runtime/compile/macro.h"
#include "runtime/compile/scope.h"
#include "runtime/value/buffer.h"
#include "runtime/value/map.h"
#include "runtime/value/recursion.h"

enum { MAX_NESTING = 10000, MAX_STEPS = 1 << 27 };

/* What each kind of work counts for against MAX_STEPS, roughly by its time and memory. */
enum { COST_VISIT = 1, COST_PAIR = 8, COST_FORM = 16, COST_MACRO = 128 };

struct expander {
    context *cx;
    value source_map;   /* or #f */
    value builtin_file; /* the path of the built-in source that is being expanded, or #f */
    value home;         /* the environment whose code is being expanded; #f for built-in code */
    bool is_confined;   /* it imports for code that may not read files */
    value imported;     /* a list of the libraries that it has imported */
    position where;     /* of the innermost form that has a place */
    unsigned nesting;
    intptr_t steps_left;
    long places_left;      /* that macros may still add to the source map */
    size_t own_references; /* so far, to top-level variables that are not imported */
    body *scanning;        /* the top level whose define-syntax is being expanded, or NULL */
    map assigned;          /* the cells that built-in code assigns */
    map defaults;          /* the local variables that have a default definition */
    map include_depths;    /* by the name of each included file */
};

expander start_expander(context *cx, value source_map);

/* Allows for another top-level form. */
void renew_limits(expander *x);

static inline requester requester_of(const expander *x) {
    if (x->is_confined) {
        return FROM_CONFINED_CODE;
    }
    return is_true(x->builtin_file) ? FROM_BUILTIN_CODE : FROM_USER_CODE;
}

/* Counts work, and polls. Every loop over code calls it. */
bool spend(expander *x, intptr_t steps);

/* room_to_recurse, with a syntax error. */
bool check_stack(expander *x);

/* Bracket each recursion on code. `descend` moves to the place of the holder's car, if it has one;
 * `ascend` is given the place before that, and is not called after a failed `descend`. */
bool descend(expander *x, value holder);
void ascend(expander *x, position outer);

/* Runs a transformer, or a library's body. It may use eval, and so the expander, in its turn. */
value call_from_expander(expander *x, value procedure, const value *args, size_t count);

/* The place of the holder's car, or failing that the current one. */
position place_of(const expander *x, value holder);

/* Lets a new pair's car keep the place that it had in `holder`. */
bool copy_place(expander *x, value holder, value new_holder);

/* These return FAILED. `who` is a keyword or #f, and the message is followed by the culprit. */
value syntax_error(expander *x, value who, const char *message, value culprit);

/* "let: expected (variable init), got x", placed at the holder's car. */
value malformed(expander *x, value form, const char *wanted, value holder);

/* Whether the holder's car is a list with a length in that range. If not, it is `malformed`. */
bool check_list(expander *x, value form, value holder, intptr_t minimum, intptr_t maximum,
                const char *wanted);

/* The holder's car if it is an identifier. If not, it is `malformed`. */
value identifier_in(expander *x, value form, value holder);

/* Checks the number of a form's operands. */
bool check_operands(expander *x, const core_syntax *core, value form);

/* Which marker a datum is, if any. An unbound identifier counts by its name. */
marker marker_of(expander *x, value datum, value scope);

#endif

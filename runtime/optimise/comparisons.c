/* (< a b c) becomes (if (< a b) (< b c) (begin (< b c) #f)), once the operands are evaluated. The
 * primitive checks the type of each even when it knows the answer, and so does this. */
#include "runtime/optimise/comparisons.h"

#include "runtime/value/symbol.h"

enum { OPERANDS = 3 };

static bool is_comparison(const node *call) {
    static const char *const names[] = {"=", "<", ">", "<=", ">="};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (calls_built_in(call, names[i])) {
            return true;
        }
    }
    return false;
}

/* A call of the same primitive on the two variables at `pair`. */
static value compare(context *cx, const node *call, const value *pair) {
    const node *original = annotation_of(call)->original;
    return TERM(cx, NODE_CALL, original,
                TERM(cx, NODE_CONSTANT, original, known_value(call->parts[0])),
                TERM(cx, NODE_LOCAL, original, pair[0]), TERM(cx, NODE_LOCAL, original, pair[1]));
}

value split_comparison(context *cx, value call) {
    const node *form = as_node(call);
    if (form->count != 1 + OPERANDS || !is_comparison(form)) {
        return call;
    }
    const node *original = annotation_of(form)->original;
    value variables[OPERANDS];
    for (size_t i = 0; i < OPERANDS; i++) {
        variables[i] = NODE(cx, NODE_VARIABLE, form->position, intern_c(cx, "operand"), TRUE_VALUE);
    }
    const value otherwise = TERM(cx, NODE_SEQUENCE, original, compare(cx, form, &variables[1]),
                                 TERM(cx, NODE_CONSTANT, original, FALSE_VALUE));
    return TERM(cx, NODE_LET, original, variables[0], form->parts[1], variables[1], form->parts[2],
                variables[2], form->parts[3],
                TERM(cx, NODE_IF, original, compare(cx, form, &variables[0]),
                     compare(cx, form, &variables[1]), otherwise));
}

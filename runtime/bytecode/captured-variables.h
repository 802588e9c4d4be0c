/* Recovers the values of a closure's free variables, so that an image can save them. Not every free
 * variable has a slot in the closure: there is no slot for the variable that names the closure
 * itself, or for a variable whose value lowering knew to be a constant. */
#ifndef RUNTIME_BYTECODE_CAPTURED_VARIABLES_H
#define RUNTIME_BYTECODE_CAPTURED_VARIABLES_H

#include "runtime/bytecode/code.h"
#include "runtime/value/pair.h"

/* A box is a pair whose car is the value of the variable. This must agree with OP_BOX. */
static inline value make_box(context *cx, value contents) {
    return cons(cx, contents, NIL);
}

static inline bool is_box(value v) {
    return is_pair(v);
}

static inline value *contents_of_box(value box) {
    return &as_pair(box)->car;
}

/* Keeps the two facts of lowering that read_captured needs. In `boxed_or_constant`, it maps each
 * boxed variable to itself, and each constant variable to its value. */
bool record_boxed_or_constant(context *cx, const map *variables, map *boxed_or_constant);

/* Given a list of the code's free variables, returns a list of (variable . index), or FAILED. The
 * index is that of the variable's slot in a closure, or #f if it has none. */
value closure_slots_of(context *cx, const code *body, value variables);

typedef struct {
    value variable;
    value contents; /* its value or its box; ABSENT if only unreachable code uses it */
    bool is_boxed;
} captured_variable;

/* Reads one free variable of a closure. `slot` is an item of closure_slots_of for its code. */
captured_variable read_captured(value procedure, value slot);

#endif

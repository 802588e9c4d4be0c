/* Where a closure's free variables are. Its slots hold only some: it leaves out itself, and those
 * whose values lowering knew. */
#ifndef RUNTIME_CODE_CAPTURED_VARIABLES_H
#define RUNTIME_CODE_CAPTURED_VARIABLES_H

#include "runtime/code/code.h"
#include "runtime/value/pair.h"

/* Boxes, as the VM makes them. */
static inline value make_box(context *cx, value contents) {
    return cons(cx, contents, NIL);
}

static inline bool is_box(value v) {
    return is_pair(v);
}

static inline value *contents_of_box(value box) {
    return &as_pair(box)->car;
}

/* Notes which of the variables were given boxes, and the value of each that was known. */
bool note_settled(context *cx, const map *variables, map *settled);

/* For a list of the lambda's free variables, a list of their places; or FAILED. It does not poll.
 */
value places_of_variables(context *cx, const code *body, value variables);

typedef struct {
    value variable;
    value contents; /* its box, if it has one; ABSENT if the closure can never use it */
    bool is_boxed;
} captured_variable;

/* `place` is one of those of the closure's code. */
captured_variable read_captured(value procedure, value place);

#endif

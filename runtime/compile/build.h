/* Builds nodes of the portable form, at the expander's current place. Each function passes FAILED
 * through. */
#ifndef RUNTIME_COMPILE_BUILD_H
#define RUNTIME_COMPILE_BUILD_H

#include "runtime/code/node.h"
#include "runtime/compile/expander.h"
#include "runtime/value/buffer.h"

#define BUILD(x, type, ...) NODE((x)->cx, type, (x)->where, __VA_ARGS__)

value build_from(expander *x, node_type type, const value_buffer *parts);

value build_constant(expander *x, value datum);

/* A constant without its aliases. */
value build_quotation(expander *x, value datum);

value build_variable(expander *x, value identifier, position where);

/* A variable that no code can name. */
value build_temporary(expander *x, const char *name);

/* `variable` is a variable node or a cell. */
value build_reference(expander *x, value variable);

/* A reference to a primitive, whatever the user's code has bound its name to. */
value build_primitive(expander *x, const char *name);

#define BUILD_CALL(x, primitive_name, ...) \
    BUILD(x, NODE_CALL, build_primitive(x, primitive_name), __VA_ARGS__)

/* The expressions in order; with none, an unspecified value. */
value build_sequence(expander *x, const value_buffer *expressions);

/* A NODE_LET, NODE_LETREC or NODE_COND of `pairs` and `last`; with no pairs, just `last`. */
value build_chain(expander *x, node_type type, value_buffer *pairs, value last);

static inline bool push_pair(expander *x, value_buffer *pairs, value first, value second) {
    return first != FAILED && second != FAILED && buffer_push(x->cx, pairs, first) &&
           buffer_push(x->cx, pairs, second);
}

/* A NODE_LAMBDA with no name, which takes the required variables and `rest`, a variable or #f. */
value build_lambda(expander *x, const value_buffer *required, value rest, value body_node);

/* Gives the identifier's name to an expression that is a lambda with none, and returns it. */
value name_lambda(value expression, value identifier);

#endif

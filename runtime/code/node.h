/* The portable form of code: the tree that the expander yields, each procedure keeps, and lowering
 * turns into bytecode. It is expanded, unoptimised and independent of word size, and a node never
 * changes once it is lowered. No node but a variable stands in a tree twice. */
#ifndef RUNTIME_CODE_NODE_H
#define RUNTIME_CODE_NODE_H

#include "runtime/value/condition.h"

/* Each type of node, with its parts. */
typedef enum {
    NODE_VARIABLE,   /* name (a symbol), then #t if the source cannot name it, as a macro's own. It
 is no expression: its identity is the variable's */
    NODE_CONSTANT,   /* datum */
    NODE_LOCAL,      /* variable */
    NODE_SET_LOCAL,  /* variable, expression */
    NODE_GLOBAL,     /* cell */
    NODE_SET_GLOBAL, /* cell, expression; an error while the cell is unbound */
    NODE_DEFINE,     /* cell, expression */
    NODE_IF,         /* test, consequent, alternative */
    NODE_SEQUENCE,   /* one or more expressions */
    NODE_CALL,       /* operator, operands ... */
    NODE_LET,        /* variable, expression, ... in pairs, then the body; bound as by let* */
    NODE_LETREC,     /* the same, bound as by letrec*; a variable is #f for a bare expression */
    NODE_LAMBDA,     /* see lambda_part */
    NODE_COND,       /* test, consequent, ... in pairs, then the alternative: a flat chain of ifs.
                        A consequent is #f where the test's value is the result, as in `or` */
    NODE_AND         /* one or more expressions */
} node_type;

typedef enum {
    LAMBDA_NAME,          /* a symbol, or #f */
    LAMBDA_DOCUMENTATION, /* a string, or #f */
    LAMBDA_NEXT,          /* the next clause of a case-lambda, a NODE_LAMBDA; or #f */
    LAMBDA_HOME,          /* the environment that it was written in; #f for built-in code */
    LAMBDA_BODY,
    LAMBDA_REST,      /* a variable, or #f */
    LAMBDA_PARAMETERS /* the required variables are the parts from here on */
} lambda_part;

typedef struct {
    object_header header;
    node_type type;
    uint32_t count;
    position position;
    value parts[];
} node;

static inline const node *as_node(value v) {
    return object_of(v);
}

static inline bool is_hidden_variable(value variable) {
    return is_true(as_node(variable)->parts[1]);
}

/* FAILED if any part is. */
value make_node(context *cx, node_type type, position where, const value *parts, size_t count);

/* The only way to change a node, for the expander and the image loader while they build a tree.
 * The node must not have been lowered, nor be reachable by another thread. */
static inline void set_unlowered_part(value unlowered, size_t index, value part) {
    ((node *)object_of(unlowered))->parts[index] = part;
}

#define NODE(cx, type, where, ...)                           \
    make_node(cx, type, where, (const value[]){__VA_ARGS__}, \
              COUNT_OF(((const value[]){__VA_ARGS__})))

#endif

/* The portable form of code: the tree that the expander yields. Each procedure keeps its tree, and
 * lowering turns the tree into bytecode. The form is expanded, unoptimised and independent of word
 * size, and a node never changes once it is lowered. Only a NODE_VARIABLE may appear more than once
 * in a tree. */
#ifndef RUNTIME_CODE_NODE_H
#define RUNTIME_CODE_NODE_H

#include "runtime/value/condition.h"

/* Each type of node, with its parts. */
typedef enum {
    NODE_VARIABLE,   /* name (a symbol), is-hidden. Not an expression: this node is the variable */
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
    NODE_LETREC,     /* as NODE_LET, but bound as by letrec*; a variable is #f for an expression
                        that is evaluated only for its effect */
    NODE_LAMBDA,     /* see lambda_part */
    NODE_COND,       /* test, consequent, ... in pairs, then the alternative: a flat chain of ifs.
                        A consequent is #f where the test's value is the result, as in `or` */
    NODE_AND         /* one or more expressions */
} node_type;

/* The indexes of the parts of a NODE_LAMBDA. */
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

/* Whether the user's source cannot name the variable, because a macro or the expander made it. */
static inline bool is_hidden_variable(value variable) {
    return is_true(as_node(variable)->parts[1]);
}

/* A new node with a copy of the parts. FAILED if the heap is full, or if any part is FAILED. */
value make_node(context *cx, node_type type, position where, const value *parts, size_t count);

/* Replaces one part, as the expander and the image loader do while they build a tree. Nothing else
 * may change a node. The node must not have been lowered yet, and no other thread may be able to
 * reach it. */
static inline void set_unlowered_part(value unlowered, size_t index, value part) {
    ((node *)object_of(unlowered))->parts[index] = part;
}

#define NODE(cx, type, where, ...)                           \
    make_node(cx, type, where, (const value[]){__VA_ARGS__}, \
              COUNT_OF(((const value[]){__VA_ARGS__})))

#endif

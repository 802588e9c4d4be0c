/* The tree that an SRE is parsed into, and the constructors of its nodes.
 *
 * A constructor returns NULL, with the condition stored, if it fails or is given NULL. So a nest of
 * them needs one check. */
#ifndef RUNTIME_REGEX_TREE_H
#define RUNTIME_REGEX_TREE_H

#include "runtime/regex/set.h"
#include "runtime/regex/subject.h"

enum { DEEPEST_SRE = 1000, LARGEST_SRE = 500000 };

#define UNBOUNDED UINT32_MAX

typedef enum {
    SRE_CHARACTER,
    SRE_SET,
    SRE_BOUNDARY,
    SRE_BACKREF,
    SRE_SEQUENCE,
    SRE_CHOICE,
    SRE_REPEAT,
    SRE_SUBMATCH,
    SRE_LOOK
} sre_kind;

/* What a node is, or has somewhere inside it. */
enum {
    HAS_CHOICE = 1 << 0,
    HAS_NON_GREEDY = 1 << 1,
    HAS_SUBMATCH = 1 << 2,
    HAS_LOOK = 1 << 3,
    HAS_BACKREF = 1 << 4
};

/* The variants of a repetition, and of a look-around. */
enum { REPEAT_NON_GREEDY = 1 };
enum { LOOK_BEHIND = 1, LOOK_NEGATED = 2 };

typedef struct sre_node {
    sre_kind kind;
    uint32_t operand;     /* a character, boundaries, or a submatch's number */
    uint32_t variant;     /* one of those above, or a back reference's case_rule */
    uint32_t least, most; /* of a repetition */
    character_set *set;

    uint32_t traits;
    boundaries asserted; /* all that it and its children ask for */
    uint32_t
        size; /* no less than its number of instructions; anything past LARGEST_SRE is inexact */

    struct sre_node *first, *last;    /* its children */
    struct sre_node *previous, *next; /* its siblings */
} sre_node;

/* A node that has no children yet. */
sre_node *make_sre_node(context *cx, sre_kind kind, uint32_t operand, uint32_t variant);

/* Adds the last child, and returns the parent. */
sre_node *add_sre_child(sre_node *parent, sre_node *child);

sre_node *make_set_node(context *cx, character_set *set);
sre_node *make_repeat_node(context *cx, sre_node *body, uint32_t least, uint32_t most,
                           uint32_t variant);

static inline bool is_one_character(const sre_node *self) {
    return self->kind == SRE_CHARACTER || self->kind == SRE_SET;
}

/* One set, made of the children of `parent`, which are each one character. They are used up. */
sre_node *combine_sets(context *cx, set_kind kind, const sre_node *parent);

#endif

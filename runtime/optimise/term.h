/* The optimiser's own tree. A *term* is laid out as a node of the portable form, so that code
 * generation reads either. But its parts may be changed, and it has an annotation after them.
 *
 * Variables are not terms. A term names the portable form's own variables, except in code that has
 * been duplicated, which has copies of them. */
#ifndef RUNTIME_OPTIMISE_TERM_H
#define RUNTIME_OPTIMISE_TERM_H

#include "runtime/optimise/shape.h"
#include "runtime/value/map.h"

typedef struct {
    const node *original; /* the node of the portable form that the term stands for */
    /* For a lambda: the original call that it has been moved or copied to, or NULL. */
    const node *caller;
    /* For a lambda: without the optimiser, a call of it would have a frame of its own. */
    bool has_frame;
    /* For a lambda: it is the only binding of its letrec in the portable form, and so has no frame
     * if it is a loop. The first census settles that, and clears this. */
    bool may_be_frameless;
    bool is_loop; /* for a lambda, as of the latest census */
    /* For a lambda: it could be a loop, but several calls enter it that are not tail calls of their
     * frame, and a trace could not tell which one had. */
    bool stays_closure;
    bool is_kept_apart; /* for a lambda: it has a loop, and the form is too large to take that in */
    bool was_copied;    /* for a lambda: some call of it has been replaced with a copy */
    bool is_folded;     /* for a constant: it is the result of a call */
    /* The term is in tail position of the frame that it would have been in without the optimiser.
     * Code generation sets this. */
    bool is_tail;
} annotation;

/* `term` must not be a node of the portable form. */
static inline annotation *annotation_of(const node *term) {
    return (annotation *)&term->parts[term->count];
}

static inline value *parts_of(value term) {
    return ((node *)object_of(term))->parts;
}

/* The variable of the portable form that a variable is, or is a copy of. */
static inline value original_variable(value variable) {
    enum { ORIGINAL = 2 };
    return as_node(variable)->count > ORIGINAL ? as_node(variable)->parts[ORIGINAL] : variable;
}

/* Whether part `index` of a node or a term is an expression, or a further clause of a lambda. */
bool is_subtree(const node *form, uint32_t index);

/* A new term with a copy of the parts. FAILED if the heap is full, or if any part is FAILED. */
value make_term(context *cx, node_type type, const node *original, const value *parts,
                size_t count);

#define TERM(cx, type, original, ...)                           \
    make_term(cx, type, original, (const value[]){__VA_ARGS__}, \
              COUNT_OF(((const value[]){__VA_ARGS__})))

/* A new term that is like `term`, but lacks the part at `index`; or FAILED. */
value without_part(context *cx, value term, uint32_t index);

/* How to copy a tree. */
typedef struct {
    context *cx;
    bool from_terms; /* and not from the portable form */
    bool renames;    /* each variable that the tree binds is replaced with a copy */
    bool hides;      /* those copies are hidden from a debugger */
    map renamed;     /* from a variable to its replacement; the caller may add some beforehand */
    size_t size;     /* counts the terms that are made */
} copier;

/* Copies a tree as terms, or returns FAILED. */
value copy_tree(copier *self, value tree);

/* As copy_tree, for one clause of a lambda alone. The copy stands for the whole of `lambda`. */
value copy_clause(copier *self, value lambda, value clause);

#endif

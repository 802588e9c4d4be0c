/* One round of rewriting, which inlines procedures and folds constants. An inlined call takes the
 * form ((lambda (x ...) body) operand ...), which code generation compiles as a let. */
#ifndef RUNTIME_OPTIMISE_REWRITE_H
#define RUNTIME_OPTIMISE_REWRITE_H

#include "runtime/optimise/built-ins.h"
#include "runtime/optimise/census.h"

typedef struct {
    context *cx;
    source_finder *source_of;
    size_t room;       /* how many more terms may be added by copying */
    map usages;        /* the census of the term */
    size_t depth;      /* how many lambdas enclose the term */
    bool is_top_level; /* the outermost of those is a top-level form, and no procedure */
    bool is_large;     /* loops stay procedures of their own, so that each can be compiled */
    bool changed;      /* set by each rewrite that may enable another in the next round */
} rewriter;

/* Changes the term, and returns what replaces it, or FAILED. */
value rewrite(rewriter *self, value term);

#endif

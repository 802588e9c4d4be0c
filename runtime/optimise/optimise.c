/* Runs the optimiser's passes, and sets their budgets. */
#include "runtime/optimise/optimise.h"

#include "runtime/optimise/rewrite.h"
#include "runtime/optimise/split-letrec.h"
#include "runtime/value/symbol.h"

enum {
    MOST_ROUNDS = 6,
    LARGE_FORM = 1500, /* in terms */
    /* Copies may add this many terms for each that the tree began with, and a few besides. */
    GROWTH_PER_TERM = 3,
    FREE_GROWTH = 1000,
    /* The same for the steps of a census that are not linear. */
    EFFORT_PER_TERM = 32,
    FREE_EFFORT = 20000,
};

value optimise(context *cx, value lambda, source_finder *source_of) {
    copier copying = {.cx = cx};
    value tree = split_letrecs(cx, copy_tree(&copying, lambda));
    rewriter self = {.cx = cx,
                     .source_of = source_of,
                     .room = FREE_GROWTH + GROWTH_PER_TERM * copying.size,
                     .is_top_level =
                         is_symbol_named(as_node(lambda)->parts[LAMBDA_NAME], "top level"),
                     .is_large = copying.size >= LARGE_FORM,
                     .changed = true};
    const size_t effort = FREE_EFFORT + EFFORT_PER_TERM * copying.size;
    for (int round = 0; tree != FAILED && self.changed; round++) {
        self.usages = (map){0};
        self.changed = false;
        /* The last round still takes a census, which settles which new loops have frames. */
        if (!take_census(cx, &self.usages, tree, effort)) {
            return FAILED;
        }
        tree = round < MOST_ROUNDS ? rewrite(&self, tree) : tree;
    }
    return tree;
}

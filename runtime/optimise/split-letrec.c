/* Finds which bindings of a letrec need which, and nests them in that order. */
#include "runtime/optimise/split-letrec.h"

#include "runtime/value/buffer.h"
#include "runtime/value/primitive.h"
#include "runtime/value/recursion.h"

/* A larger letrec stays whole: the work is quadratic, and each binding adds a level of nesting. */
enum { MOST_BINDINGS = 256, WORD_BITS = 64, SET_WORDS = MOST_BINDINGS / WORD_BITS };

typedef struct {
    uint64_t words[SET_WORDS];
} binding_set;

typedef struct letrec_graph letrec_graph;

typedef struct {
    letrec_graph *graph;
    binding_set needs; /* what its expression mentions; later, what those procedures mention too */
    uint32_t need_count;
    uint32_t
        step; /* the number, from 1, of the nested form that binds it; 0 until that is chosen */
    bool is_procedure;
    bool may_return_again; /* its expression makes a call, which might capture a continuation */
} binding;

struct letrec_graph {
    uint32_t count;
    uint32_t current; /* the binding whose expression is being visited; `count` in the body */
    uint32_t steps;
    binding bindings[];
};

typedef struct {
    context *cx;
    map bindings; /* from a variable to its `binding` */
    size_t calls; /* those visited, outside lambdas, that are not of plain primitives */
} splitter;

static bool has(const binding_set *set, uint32_t index) {
    return (set->words[index / WORD_BITS] >> index % WORD_BITS & 1) != 0;
}

static void add(binding_set *set, uint32_t index) {
    set->words[index / WORD_BITS] |= UINT64_C(1) << index % WORD_BITS;
}

static void note_mention(const splitter *self, const node *form) {
    const value found = map_get(&self->bindings, form->parts[0]);
    if (found == ABSENT) {
        return;
    }
    binding *mentioned = (binding *)found;
    letrec_graph *graph = mentioned->graph;
    mentioned->is_procedure = mentioned->is_procedure && form->type != NODE_SET_LOCAL;
    if (graph->current < graph->count) {
        add(&graph->bindings[graph->current].needs, (uint32_t)(mentioned - graph->bindings));
    }
}

/* Warshall's transitive closure, through procedures only. */
static void close_needs(letrec_graph *graph) {
    binding *const all = graph->bindings;
    for (uint32_t via = 0; via < graph->count; via++) {
        if (!all[via].is_procedure) {
            continue;
        }
        add(&all[via].needs, via);
        for (uint32_t i = 0; i < graph->count; i++) {
            for (size_t word = 0; has(&all[i].needs, via) && word < SET_WORDS; word++) {
                all[i].needs.words[word] |= all[via].needs.words[word];
            }
        }
    }
    for (uint32_t i = 0; i < graph->count; i++) {
        for (size_t word = 0; word < SET_WORDS; word++) {
            all[i].need_count += (uint32_t)__builtin_popcountll(all[i].needs.words[word]);
        }
    }
}

/* If a definition is run again through a continuation, an earlier procedure must see the new value.
 * So it cannot be moved to after that definition. */
static bool has_redefinable_use(const letrec_graph *graph) {
    for (uint32_t i = 0; i < graph->count; i++) {
        for (uint32_t later = i + 1; later < graph->count; later++) {
            if (has(&graph->bindings[i].needs, later) && graph->bindings[later].may_return_again) {
                return true;
            }
        }
    }
    return false;
}

static bool has_early_use(const letrec_graph *graph) {
    for (uint32_t i = 0; i < graph->count; i++) {
        for (uint32_t later = i; !graph->bindings[i].is_procedure && later < graph->count;
             later++) {
            if (has(&graph->bindings[i].needs, later)) {
                return true;
            }
        }
    }
    return false;
}

/* Among the procedures that have no step yet, and that are in `wanted` unless it is NULL, finds the
 * one with the fewest needs. Any of the others that it needs must need it in turn. */
static const binding *least_needy(const letrec_graph *graph, const binding_set *wanted) {
    const binding *least = NULL;
    for (uint32_t i = 0; i < graph->count; i++) {
        const binding *each = &graph->bindings[i];
        if (each->is_procedure && each->step == 0 && (wanted == NULL || has(wanted, i)) &&
            (least == NULL || each->need_count < least->need_count)) {
            least = each;
        }
    }
    return least;
}

static void order_procedures(letrec_graph *graph, const binding_set *wanted) {
    for (const binding *next; (next = least_needy(graph, wanted)) != NULL;) {
        graph->steps++;
        for (uint32_t i = 0; i < graph->count; i++) {
            if (graph->bindings[i].step == 0 && has(&next->needs, i)) {
                graph->bindings[i].step = graph->steps;
            }
        }
    }
}

static void order_bindings(letrec_graph *graph) {
    for (binding *each = graph->bindings; each < graph->bindings + graph->count; each++) {
        if (!each->is_procedure) {
            order_procedures(graph, &each->needs);
            each->step = ++graph->steps;
        }
    }
    order_procedures(graph, NULL);
}

/* Puts the bindings of one step around `body`. */
static value nest(context *cx, const node *letrec, const letrec_graph *graph, uint32_t step,
                  value body) {
    const node *original = annotation_of(letrec)->original;
    value_buffer parts = {0};
    for (size_t i = 0; i < graph->count; i++) {
        const value *pair = &letrec->parts[2 * i];
        if (graph->bindings[i].step != step) {
            continue;
        }
        if (!graph->bindings[i].is_procedure) {
            return is_true(pair[0]) ? TERM(cx, NODE_LET, original, pair[0], pair[1], body)
                                    : TERM(cx, NODE_SEQUENCE, original, pair[1], body);
        }
        if (!buffer_push(cx, &parts, pair[0]) || !buffer_push(cx, &parts, pair[1])) {
            return FAILED;
        }
    }
    return buffer_push(cx, &parts, body)
               ? make_term(cx, NODE_LETREC, original, parts.items, parts.count)
               : FAILED;
}

static value split(context *cx, value letrec, letrec_graph *graph) {
    if (has_redefinable_use(graph)) {
        return letrec;
    }
    close_needs(graph);
    if (has_early_use(graph)) {
        return letrec;
    }
    order_bindings(graph);
    value body = as_node(letrec)->parts[as_node(letrec)->count - 1];
    for (uint32_t step = graph->steps; step > 0 && body != FAILED; step--) {
        body = nest(cx, as_node(letrec), graph, step, body);
    }
    return body;
}

static letrec_graph *begin_graph(splitter *self, const node *letrec) {
    const uint32_t count = letrec->count / 2;
    letrec_graph *graph = allocate(self->cx, sizeof(letrec_graph) + count * sizeof(binding));
    for (size_t i = 0; graph != NULL && i < count; i++) {
        const value variable = letrec->parts[2 * i];
        graph->count = count;
        graph->bindings[i].graph = graph;
        graph->bindings[i].is_procedure = is_true(variable) && is_lambda(letrec->parts[2 * i + 1]);
        if (is_true(variable) &&
            !map_set(self->cx, &self->bindings, variable, (value)&graph->bindings[i])) {
            return NULL;
        }
    }
    return graph;
}

static bool may_capture(const node *form) {
    const value callee = form->type == NODE_CALL ? known_value(form->parts[0]) : FALSE_VALUE;
    return form->type == NODE_CALL && (!is_kind(callee, KIND_PRIMITIVE) || is_controlling(callee));
}

static value visit(splitter *self, value term) {
    const node *form = as_node(term);
    const bool splits = form->type == NODE_LETREC && form->count / 2 <= MOST_BINDINGS &&
                        !(form->count == 3 && is_lambda(form->parts[1]));
    letrec_graph *graph = splits ? begin_graph(self, form) : NULL;
    if ((splits && graph == NULL) || !room_to_recurse(self->cx)) {
        return FAILED;
    }
    if (form->type == NODE_LOCAL || form->type == NODE_SET_LOCAL) {
        note_mention(self, form);
    }
    const size_t calls_before = self->calls;
    for (uint32_t i = 0; i < form->count; i++) {
        const size_t calls = self->calls;
        if (splits) {
            graph->current = i / 2;
        }
        if (!safepoint(self->cx) ||
            (is_subtree(form, i) && (parts_of(term)[i] = visit(self, form->parts[i])) == FAILED)) {
            return FAILED;
        }
        if (splits && i % 2 == 1) {
            graph->bindings[i / 2].may_return_again = self->calls != calls;
        }
    }
    self->calls = form->type == NODE_LAMBDA ? calls_before : self->calls + may_capture(form);
    return splits ? split(self->cx, term, graph) : term;
}

value split_letrecs(context *cx, value term) {
    splitter self = {.cx = cx};
    return term != FAILED ? visit(&self, term) : FAILED;
}

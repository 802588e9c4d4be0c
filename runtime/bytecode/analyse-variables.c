/* Finds the variables that need boxes, and the local procedures that are loops, and the
 * continuations that are escapes. */
#include "runtime/bytecode/analyse-variables.h"

#include "runtime/optimise/term.h"
#include "runtime/value/recursion.h"

/* A region of code whose expressions in tail position all have the same continuation. An expression
 * that is not in tail position of any region is visited with a NULL scope.
 *
 * A *possible loop* is a lambda that is the only binding of a letrec, and that may turn out to be a
 * loop (see `is_loop`). Its body shares the continuation of the letrec only if it does. */
struct tail_scope {
    const tail_scope *outer;
    const variable_facts *loop; /* the possible loop whose body this is, or NULL */
};

/* A lambda around the code that is being visited. Its body runs in the same frame as the code
 * around it only if its variable turns out to be a loop or an escape. */
typedef struct enclosing_lambda {
    const struct enclosing_lambda *outer;
    const variable_facts *variable; /* the possible loop or escape; NULL for any other lambda */
} enclosing_lambda;

/* A list of the calls of a possible loop or escape. */
struct call_record {
    const tail_scope *scope; /* the region in which it is a tail call */
    const enclosing_lambda *lambda;
    const call_record *next;
};

typedef struct {
    context *cx;
    map *variables;
    bool from_terms;                /* the tree is the optimiser's */
    const enclosing_lambda *lambda; /* the innermost; it is tracked only inside a possible escape */
} analysis;

static bool visit(const analysis *self, value expression, const tail_scope *scope);

/* `variable` may be #f, as for a lambda with no rest parameter, and is then ignored. */
static bool declare(const analysis *self, value variable, bool initialised) {
    if (!is_true(variable)) {
        return true;
    }
    variable_facts *facts = safepoint(self->cx) ? allocate(self->cx, sizeof(variable_facts)) : NULL;
    if (facts == NULL) {
        return false;
    }
    facts->initialised = initialised;
    facts->constant = ABSENT;
    facts->alias_of = FALSE_VALUE;
    return map_set(self->cx, self->variables, variable, (value)facts);
}

/* Records a use of the variable that cannot be compiled as a jump. Such a use rules the variable
 * out as a loop or an escape. */
static void note_use(const analysis *self, value variable, bool assigns) {
    variable_facts *facts = facts_of(self->variables, variable);
    facts->boxed = facts->boxed || assigns || !facts->initialised;
    facts->is_loop = facts->is_escape = false;
}

static bool visit_operands(const analysis *self, const node *form, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        if (!visit(self, form->parts[i], NULL)) {
            return false;
        }
    }
    return true;
}

static bool visit_clause(const analysis *self, const node *lambda, const tail_scope *scope) {
    for (uint32_t i = LAMBDA_REST; i < lambda->count; i++) {
        if (!declare(self, lambda->parts[i], true)) {
            return false;
        }
    }
    return visit(self, lambda->parts[LAMBDA_BODY], scope);
}

/* Sets `inner` to the analysis of a lambda's body. */
static bool enter_lambda(const analysis *self, const variable_facts *variable, analysis *inner) {
    *inner = *self;
    if (self->lambda == NULL && (variable == NULL || !variable->is_escape)) {
        return true;
    }
    enclosing_lambda *made = allocate(self->cx, sizeof(enclosing_lambda));
    if (made != NULL) {
        *made = (enclosing_lambda){self->lambda, variable};
    }
    inner->lambda = made;
    return made != NULL;
}

static bool visit_lambda(const analysis *self, value lambda) {
    analysis inner;
    if (!enter_lambda(self, NULL, &inner)) {
        return false;
    }
    for (; is_true(lambda); lambda = as_node(lambda)->parts[LAMBDA_NEXT]) {
        if (!visit_clause(&inner, as_node(lambda), NULL)) {
            return false;
        }
    }
    return true;
}

/* Whether code inside `inner` runs in the frame of `outer`. Each loop and escape between them has
 * been decided. */
static bool shares_frame(const enclosing_lambda *inner, const enclosing_lambda *outer) {
    while (inner != outer && inner->variable != NULL &&
           (inner->variable->is_loop || inner->variable->is_escape)) {
        inner = inner->outer;
    }
    return inner == outer;
}

/* Visits the lambda that call/cc is given, and decides whether its parameter is an escape. */
static bool visit_possible_escape(const analysis *self, const node *receiver) {
    if (!declare(self, receiver->parts[LAMBDA_PARAMETERS], true)) {
        return false;
    }
    variable_facts *facts = facts_of(self->variables, receiver->parts[LAMBDA_PARAMETERS]);
    facts->is_escape = true;
    analysis inner;
    if (!enter_lambda(self, facts, &inner) || !visit(&inner, receiver->parts[LAMBDA_BODY], NULL)) {
        return false;
    }
    for (const call_record *call = facts->calls; call != NULL && facts->is_escape;
         call = call->next) {
        facts->is_escape = shares_frame(call->lambda, inner.lambda);
        if (!safepoint(self->cx)) {
            return false;
        }
    }
    return true;
}

static bool may_be_jump(const variable_facts *callee, const node *call) {
    return (callee->is_escape && call->count <= 2) ||
           (callee->is_loop && parameter_count(callee->lambda) == call->count - 1);
}

static bool visit_call(const analysis *self, const node *call, const tail_scope *scope) {
    const inline_call binding = inline_call_of(call);
    if (binding.lambda != NULL) {
        return (is_true(binding.producer) ? visit(self, binding.producer, NULL)
                                          : visit_operands(self, call, 1, call->count)) &&
               visit_clause(self, binding.lambda, scope);
    }
    if (self->from_terms && continuation_receiver_of(call) != NULL) {
        return visit_possible_escape(self, continuation_receiver_of(call));
    }
    const node *callee = as_node(call->parts[0]);
    variable_facts *facts =
        callee->type == NODE_LOCAL ? facts_of(self->variables, callee->parts[0]) : NULL;
    if (facts == NULL || !may_be_jump(facts, call)) {
        return visit_operands(self, call, 0, call->count);
    }
    call_record *entry = allocate(self->cx, sizeof(call_record));
    if (entry == NULL) {
        return false;
    }
    *entry = (call_record){scope, self->lambda, facts->calls};
    facts->calls = entry;
    return visit_operands(self, call, 1, call->count);
}

/* Whether tail position in `inner` is also tail position in `outer`. Loops are decided from the
 * inside out, so `is_loop` is already final for each loop that lies between the two regions. */
static bool shares_continuation(const tail_scope *inner, const tail_scope *outer) {
    while (inner != NULL && inner != outer && (inner->loop == NULL || inner->loop->is_loop)) {
        inner = inner->outer;
    }
    return inner == outer;
}

/* Visits a letrec that binds just one plain lambda, and decides whether that is a loop. */
static bool visit_possible_loop(const analysis *self, const node *letrec, const tail_scope *scope) {
    tail_scope *scopes = allocate(self->cx, 2 * sizeof(tail_scope));
    if (scopes == NULL || !declare(self, letrec->parts[0], true)) {
        return false;
    }
    variable_facts *facts = facts_of(self->variables, letrec->parts[0]);
    facts->lambda = as_node(letrec->parts[1]);
    facts->is_loop = true;
    scopes[0] = (tail_scope){scope, NULL};
    scopes[1] = (tail_scope){&scopes[0], facts};
    analysis inner;
    if (!enter_lambda(self, facts, &inner) || !visit_clause(&inner, facts->lambda, &scopes[1]) ||
        !visit(self, letrec->parts[2], &scopes[0])) {
        return false;
    }
    for (const call_record *call = facts->calls; call != NULL && facts->is_loop;
         call = call->next) {
        facts->is_loop = shares_continuation(call->scope, &scopes[0]);
        if (!safepoint(self->cx)) {
            return false;
        }
    }
    return true;
}

uint32_t end_of_lambdas(const node *letrec, uint32_t first) {
    uint32_t end = first;
    while (end + 1 < letrec->count && is_true(letrec->parts[end]) &&
           is_lambda(letrec->parts[end + 1])) {
        end += 2;
    }
    return end;
}

static bool initialise(const analysis *self, const node *letrec, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i += 2) {
        if (!safepoint(self->cx)) {
            return false;
        }
        if (is_true(letrec->parts[i])) {
            facts_of(self->variables, letrec->parts[i])->initialised = true;
        }
    }
    return true;
}

static bool visit_letrec(const analysis *self, const node *letrec, const tail_scope *scope) {
    const uint32_t last = letrec->count - 1;
    if (last == 2 && is_true(letrec->parts[0]) && is_plain_lambda(letrec->parts[1]) &&
        !(self->from_terms && annotation_of(as_node(letrec->parts[1]))->stays_closure)) {
        return visit_possible_loop(self, letrec, scope);
    }
    for (uint32_t i = 0; i < last; i += 2) {
        if (!declare(self, letrec->parts[i], false)) {
            return false;
        }
    }
    for (uint32_t i = 0, group_end = 0; i < last; i += 2) {
        if (i >= group_end) {
            group_end = end_of_lambdas(letrec, i);
            if (!initialise(self, letrec, i, group_end)) {
                return false;
            }
        }
        if (!visit(self, letrec->parts[i + 1], NULL) || !initialise(self, letrec, i, i + 2)) {
            return false;
        }
    }
    return visit(self, letrec->parts[last], scope);
}

static bool visit_let(const analysis *self, const node *let, const tail_scope *scope) {
    for (uint32_t i = 0; i + 1 < let->count; i += 2) {
        if (!visit(self, let->parts[i + 1], NULL) || !declare(self, let->parts[i], true)) {
            return false;
        }
    }
    return visit(self, let->parts[let->count - 1], scope);
}

/* Visits a NODE_COND, or a NODE_IF, which has the same parts as a NODE_COND with one test. */
static bool visit_chain(const analysis *self, const node *chain, const tail_scope *scope) {
    for (uint32_t i = 0; i + 1 < chain->count; i += 2) {
        if (!visit(self, chain->parts[i], NULL) ||
            (is_true(chain->parts[i + 1]) && !visit(self, chain->parts[i + 1], scope))) {
            return false;
        }
    }
    return visit(self, chain->parts[chain->count - 1], scope);
}

static bool visit(const analysis *self, value expression, const tail_scope *scope) {
    if (!room_to_recurse(self->cx) || !safepoint(self->cx)) {
        return false;
    }
    const node *form = as_node(expression);
    switch (form->type) {
    case NODE_LOCAL:
        note_use(self, form->parts[0], false);
        return true;
    case NODE_SET_LOCAL:
        note_use(self, form->parts[0], true);
        return visit(self, form->parts[1], NULL);
    case NODE_SET_GLOBAL:
    case NODE_DEFINE:
        return visit(self, form->parts[1], NULL);
    case NODE_IF:
    case NODE_COND:
        return visit_chain(self, form, scope);
    case NODE_SEQUENCE:
    case NODE_AND:
        return visit_operands(self, form, 0, form->count - 1) &&
               visit(self, form->parts[form->count - 1], scope);
    case NODE_CALL:
        return visit_call(self, form, scope);
    case NODE_LET:
        return visit_let(self, form, scope);
    case NODE_LETREC:
        return visit_letrec(self, form, scope);
    case NODE_LAMBDA:
        return visit_lambda(self, expression);
    default:
        return true;
    }
}

bool declare_outer(context *cx, map *variables, value variable, bool boxed) {
    if (!declare(&(analysis){.cx = cx, .variables = variables}, variable, true)) {
        return false;
    }
    facts_of(variables, variable)->boxed = boxed;
    return true;
}

bool analyse_variables(context *cx, map *variables, value expression, bool from_terms) {
    const analysis self = {cx, variables, from_terms, NULL};
    return visit(&self, expression, NULL);
}

static bool mentions(const map *variables, value part, value variable, int *budget) {
    if (part == variable || --*budget < 0) {
        return true;
    }
    if (!is_kind(part, KIND_NODE) || as_node(part)->type == NODE_CONSTANT) {
        return false;
    }
    if (as_node(part)->type == NODE_VARIABLE) {
        return facts_of(variables, part)->alias_of == variable;
    }
    for (uint32_t i = 0; i < as_node(part)->count; i++) {
        if (mentions(variables, as_node(part)->parts[i], variable, budget)) {
            return true;
        }
    }
    return false;
}

bool may_mention(const map *variables, value expression, value variable) {
    int budget = 64;
    return mentions(variables, expression, variable, &budget);
}

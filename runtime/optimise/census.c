/* Counts references and calls, predicts which procedures are loops, and finds the savable lambdas.
 */
#include "runtime/optimise/census.h"

#include "runtime/value/buffer.h"
#include "runtime/value/recursion.h"

struct lambda_scope {
    lambda_scope *outer;
    value_buffer procedures; /* the usage of each local procedure that is free in the lambda */
    bool is_savable;
};

typedef struct {
    context *cx;
    map *usages;
    lambda_scope *scope;
    value_buffer savable; /* the scopes whose `procedures` have yet to be marked */
    size_t effort;
    bool is_tail; /* the term being visited is surely in tail position of its frame */
    bool failed;
} census;

static void visit(census *self, value term);

static void push(census *self, value_buffer *buffer, const void *item) {
    self->failed = self->failed || !buffer_push(self->cx, buffer, (value)item);
}

static void *make(census *self, size_t size) {
    void *made = self->failed || !safepoint(self->cx) ? NULL : allocate(self->cx, size);
    self->failed = made == NULL;
    return made;
}

static bool spend_effort(census *self) {
    if (self->effort == 0) {
        return false;
    }
    self->effort--;
    self->failed = self->failed || !safepoint(self->cx);
    return !self->failed;
}

/* NULL on failure, or if `variable` is #f. */
static usage *declare(census *self, value variable) {
    usage *made = is_true(variable) ? make(self, sizeof(usage)) : NULL;
    if (made != NULL) {
        *made = (usage){.lambda = FALSE_VALUE, .constant = ABSENT};
        self->failed = !map_set(self->cx, self->usages, variable, (value)made);
    }
    return made;
}

/* ---- Savable lambdas ---- */

static void make_savable(census *self, lambda_scope *scope) {
    if (!scope->is_savable) {
        scope->is_savable = true;
        push(self, &self->savable, scope);
    }
}

static void make_free_in_savable(census *self, usage *procedure) {
    procedure->is_free_in_savable = true;
    make_savable(self, procedure->own);
}

static void note_free_procedure(census *self, usage *procedure) {
    for (lambda_scope *each = self->scope; each != NULL && each != procedure->binder;
         each = each->outer) {
        value_buffer *known = &each->procedures;
        if (known->count > 0 && known->items[known->count - 1] == (value)procedure) {
            return;
        }
        if (!spend_effort(self)) {
            make_free_in_savable(self, procedure);
            return;
        }
        push(self, known, procedure);
    }
}

static void spread_savability(census *self) {
    while (self->savable.count > 0 && !self->failed) {
        const lambda_scope *scope = (const lambda_scope *)buffer_pop(&self->savable);
        for (size_t i = 0; i < scope->procedures.count && !self->failed; i++) {
            make_free_in_savable(self, (usage *)scope->procedures.items[i]);
            self->failed = self->failed || !safepoint(self->cx);
        }
    }
}

/* ---- Loops ---- */

static uint32_t count_tail_calls(census *self, value term, value variable);

static uint32_t count_in_body(census *self, const node *lambda, value variable) {
    return count_tail_calls(self, lambda->parts[LAMBDA_BODY], variable);
}

static uint32_t count_in_call(census *self, const node *call, value variable) {
    const node *lambda = inline_call_of(call).lambda;
    const node *callee = as_node(call->parts[0]);
    return lambda != NULL ? count_in_body(self, lambda, variable)
                          : callee->type == NODE_LOCAL && callee->parts[0] == variable;
}

/* How many calls of the variable are in tail position of the term, or of a loop that is. */
static uint32_t count_tail_calls(census *self, value term, value variable) {
    self->failed = self->failed || !room_to_recurse(self->cx);
    if (!spend_effort(self)) {
        return 0;
    }
    const node *form = as_node(term);
    uint32_t count = 0;
    switch (form->type) {
    case NODE_CALL:
        return count_in_call(self, form, variable);
    case NODE_IF:
    case NODE_COND:
        for (uint32_t i = 1; i < form->count && spend_effort(self); i += 2) {
            count += is_true(form->parts[i]) ? count_tail_calls(self, form->parts[i], variable) : 0;
        }
        break;
    case NODE_LETREC:
        if (form->count == 3 && annotation_of(as_node(form->parts[1]))->is_loop) {
            count = count_in_body(self, as_node(form->parts[1]), variable);
        }
        break;
    case NODE_LET:
    case NODE_SEQUENCE:
    case NODE_AND:
        break;
    default:
        return 0;
    }
    return count + count_tail_calls(self, form->parts[form->count - 1], variable);
}

static void classify_procedure(census *self, const node *letrec, value variable) {
    usage *procedure = usage_of(self->usages, variable);
    const node *lambda = as_node(procedure->lambda);
    const bool only_called = procedure->calls == procedure->references && !procedure->is_assigned;
    if (!only_called) {
        make_savable(self, procedure->own);
    }
    const bool may_loop = only_called && is_plain_lambda(procedure->lambda);
    procedure->recurs_as_loop =
        may_loop && (procedure->inner_references == 0 ||
                     count_in_body(self, lambda, variable) == procedure->inner_references);
    annotation *notes = annotation_of(lambda);
    notes->is_loop = procedure->recurs_as_loop && letrec->count == 3 &&
                     count_tail_calls(self, letrec->parts[2], variable) ==
                         procedure->references - procedure->inner_references;
    notes->has_frame = notes->has_frame && !(notes->may_be_frameless && notes->is_loop);
    notes->may_be_frameless = false;
    notes->stays_closure =
        notes->has_frame && !self->is_tail &&
        (notes->is_kept_apart || procedure->references > procedure->inner_references + 1);
    notes->is_loop = notes->is_loop && !notes->stays_closure;
}

/* ---- The walk ---- */

static void visit_at(census *self, value term, bool is_tail) {
    const bool outer = self->is_tail;
    self->is_tail = is_tail;
    visit(self, term);
    self->is_tail = outer;
}

static bool is_tail_part(const node *form, uint32_t index) {
    switch (form->type) {
    case NODE_IF:
    case NODE_COND:
        return index % 2 == 1 || index + 1 == form->count;
    case NODE_LET:
    case NODE_LETREC:
    case NODE_SEQUENCE:
    case NODE_AND:
        return index + 1 == form->count;
    default:
        return false;
    }
}

static void visit_clause(census *self, const node *lambda) {
    for (uint32_t i = LAMBDA_REST; i < lambda->count && !self->failed; i++) {
        declare(self, lambda->parts[i]);
    }
    const annotation *notes = annotation_of(lambda);
    visit_at(self, lambda->parts[LAMBDA_BODY],
             self->is_tail || (notes->has_frame && !notes->may_be_frameless));
}

static void visit_lambda(census *self, value lambda, lambda_scope *scope) {
    scope->outer = self->scope;
    self->scope = scope;
    for (; is_true(lambda) && !self->failed; lambda = as_node(lambda)->parts[LAMBDA_NEXT]) {
        visit_clause(self, as_node(lambda));
    }
    self->scope = scope->outer;
}

static void visit_parts(census *self, const node *form, uint32_t first) {
    for (uint32_t i = first; i < form->count && !self->failed; i++) {
        if (is_subtree(form, i)) {
            visit_at(self, form->parts[i], self->is_tail && is_tail_part(form, i));
        }
    }
}

static void visit_reference(census *self, const node *form) {
    usage *variable = usage_of(self->usages, form->parts[0]);
    if (variable == NULL) {
        return;
    }
    variable->references++;
    variable->inner_references += variable->is_open;
    variable->is_assigned = variable->is_assigned || form->type == NODE_SET_LOCAL;
    if (is_true(variable->lambda)) {
        note_free_procedure(self, variable);
    }
}

/* No program gets hold of a lambda that is bound at once, or that call/cc is given. */
static void visit_call(census *self, const node *call) {
    const inline_call binding = inline_call_of(call);
    const node *lambda = binding.lambda != NULL ? binding.lambda : continuation_receiver_of(call);
    if (lambda == NULL) {
        usage *callee = procedure_named(self->usages, call->parts[0]);
        if (callee != NULL && is_true(clause_taking(callee->lambda, call->count - 1))) {
            callee->calls++;
        }
        visit_parts(self, call, 0);
        return;
    }
    if (is_true(binding.producer)) {
        visit_at(self, binding.producer, false);
    } else if (binding.lambda != NULL) {
        visit_parts(self, call, 1);
    }
    visit_clause(self, lambda);
}

static bool binds_only_lambdas(const node *letrec) {
    for (uint32_t i = 0; i + 1 < letrec->count; i += 2) {
        if (!is_true(letrec->parts[i]) || !is_lambda(letrec->parts[i + 1])) {
            return false;
        }
    }
    return true;
}

static void visit_procedures(census *self, const node *letrec) {
    const uint32_t body = letrec->count - 1;
    for (uint32_t i = 0; i < body && !self->failed; i += 2) {
        usage *procedure = usage_of(self->usages, letrec->parts[i]);
        procedure->lambda = letrec->parts[i + 1];
        procedure->binder = self->scope;
        procedure->own = make(self, sizeof(lambda_scope));
    }
    for (uint32_t i = 0; i < body && !self->failed; i += 2) {
        usage *procedure = usage_of(self->usages, letrec->parts[i]);
        procedure->is_open = true;
        visit_lambda(self, procedure->lambda, procedure->own);
        procedure->is_open = false;
    }
    visit(self, letrec->parts[body]);
    for (uint32_t i = 0; i < body && !self->failed; i += 2) {
        classify_procedure(self, letrec, letrec->parts[i]);
    }
}

static void visit_bindings(census *self, const node *form) {
    for (uint32_t i = 0; i + 1 < form->count && !self->failed; i += 2) {
        declare(self, form->parts[i]);
    }
    if (form->type == NODE_LETREC && binds_only_lambdas(form)) {
        visit_procedures(self, form);
    } else {
        visit_parts(self, form, 0);
    }
}

static void visit_lambda_value(census *self, value lambda) {
    lambda_scope *scope = make(self, sizeof(lambda_scope));
    if (scope != NULL) {
        make_savable(self, scope);
        visit_lambda(self, lambda, scope);
    }
}

static void visit(census *self, value term) {
    self->failed = self->failed || !room_to_recurse(self->cx) || !safepoint(self->cx);
    if (self->failed) {
        return;
    }
    const node *form = as_node(term);
    switch (form->type) {
    case NODE_LOCAL:
    case NODE_SET_LOCAL:
        visit_reference(self, form);
        visit_parts(self, form, 1);
        break;
    case NODE_CALL:
        visit_call(self, form);
        break;
    case NODE_LET:
    case NODE_LETREC:
        visit_bindings(self, form);
        break;
    case NODE_LAMBDA:
        visit_lambda_value(self, term);
        break;
    default:
        visit_parts(self, form, 0);
    }
}

bool take_census(context *cx, map *usages, value term, size_t effort) {
    census self = {.cx = cx, .usages = usages, .effort = effort};
    visit(&self, term);
    spread_savability(&self);
    return !self.failed;
}

/* Rewrites a tree from its leaves up. What a rewrite makes is left for the next round, which has a
 * census of it. */
#include "runtime/optimise/rewrite.h"

#include "runtime/optimise/comparisons.h"
#include "runtime/optimise/fold.h"
#include "runtime/value/recursion.h"

enum {
    LARGEST_COPIED = 40, /* in terms: a local procedure that is called from several places */
    LARGEST_SEARCHED = 120,
    MOST_PARAMETERS = 32, /* of a form whose lambdas are made local procedures */
};

static const node *original_of(value term) {
    return annotation_of(as_node(term))->original;
}

static bool rewrite_parts(rewriter *self, value term, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        if (is_subtree(as_node(term), i) &&
            (parts_of(term)[i] = rewrite(self, parts_of(term)[i])) == FAILED) {
            return false;
        }
    }
    return true;
}

static void use_room(rewriter *self, const copier *used) {
    self->room -= used->size < self->room ? used->size : self->room;
    self->changed = true;
}

/* ---- Constants ---- */

/* The term's value if that is known, and otherwise ABSENT. */
static value constant_of(const rewriter *self, value term) {
    if (as_node(term)->type != NODE_LOCAL) {
        return known_value(term);
    }
    const usage *variable = usage_of(&self->usages, parts_of(term)[0]);
    return variable != NULL ? variable->constant : ABSENT;
}

/* The binding itself stays, since a debugger or an image may need the variable's value. */
static void note_binding(const rewriter *self, value variable, value expression) {
    usage *bound = usage_of(&self->usages, variable);
    bound->constant = bound->is_assigned ? ABSENT : constant_of(self, expression);
}

static value fold(const rewriter *self, value term) {
    const node *call = as_node(term);
    const uint32_t count = call->count - 1;
    value arguments[MOST_FOLDED_OPERANDS];
    for (uint32_t i = 0; i < count; i++) {
        if (i == COUNT_OF(arguments) ||
            (arguments[i] = constant_of(self, call->parts[i + 1])) == ABSENT) {
            return term;
        }
    }
    const value result = fold_call(self->cx, known_value(call->parts[0]), arguments, count);
    if (result == ABSENT) {
        return term;
    }
    const value folded = TERM(self->cx, NODE_CONSTANT, original_of(term), result);
    if (folded != FAILED) {
        annotation_of(as_node(folded))->is_folded = true;
    }
    return folded;
}

/* Names the primitive in a call of a variable that is bound to one. With more than two operands the
 * call is left alone: inlined arithmetic would begin before the last had been evaluated. */
static bool expose_primitive(const rewriter *self, value call) {
    value *callee = &parts_of(call)[0];
    const value known = constant_of(self, *callee);
    if (as_node(*callee)->type == NODE_LOCAL && is_kind(known, KIND_PRIMITIVE) &&
        as_node(call)->count <= 3) {
        *callee = TERM(self->cx, NODE_CONSTANT, original_of(*callee), known);
    }
    return *callee != FAILED;
}

/* ---- Bindings ---- */

static bool binds_procedure(const rewriter *self, value variable, value expression) {
    const usage *bound = usage_of(&self->usages, variable);
    return is_lambda(expression) && (bound == NULL || !bound->is_assigned);
}

/* Takes an operand of an inlined call away, with its parameter. */
static value without_operand(context *cx, value call, uint32_t index) {
    const value lambda = without_part(cx, parts_of(call)[0], LAMBDA_PARAMETERS + index);
    const value shorter = lambda != FAILED ? without_part(cx, call, 1 + index) : FAILED;
    if (shorter != FAILED) {
        parts_of(shorter)[0] = lambda;
    }
    return shorter;
}

/* Binds each lambda among an inlined call's first `end` operands by a letrec around the call, so
 * that it is a local procedure. Making a closure has no effect, so it may be done early. */
static value hoist_lambdas(rewriter *self, value call, uint32_t end) {
    for (uint32_t i = end <= MOST_PARAMETERS ? end : 0; call != FAILED && i-- > 0;) {
        const value variable = parts_of(parts_of(call)[0])[LAMBDA_PARAMETERS + i];
        const value operand = parts_of(call)[1 + i];
        if (binds_procedure(self, variable, operand)) {
            self->changed = true;
            return TERM(self->cx, NODE_LETREC, original_of(call), variable, operand,
                        hoist_lambdas(self, without_operand(self->cx, call, i), i));
        }
    }
    return call;
}

/* Splits a let at each lambda, which it binds by a letrec instead. */
static value split_let(rewriter *self, value term) {
    value *parts = parts_of(term);
    uint32_t body = as_node(term)->count - 1;
    for (uint32_t i = body / 2 <= MOST_PARAMETERS ? body : 0; i > 0;) {
        i -= 2;
        if (binds_procedure(self, parts[i], parts[i + 1])) {
            const value rest = i + 2 == body ? parts[body]
                                             : make_term(self->cx, NODE_LET, original_of(term),
                                                         &parts[i + 2], body - i - 1);
            parts[i] = TERM(self->cx, NODE_LETREC, original_of(term), parts[i], parts[i + 1], rest);
            body = i;
            self->changed = true;
        }
    }
    if (body + 1 == as_node(term)->count) {
        return term;
    }
    return body == 0 ? parts[0] : make_term(self->cx, NODE_LET, original_of(term), parts, body + 1);
}

static value rewrite_let(rewriter *self, value term) {
    const uint32_t body = as_node(term)->count - 1;
    for (uint32_t i = 0; i < body; i += 2) {
        if (!rewrite_parts(self, term, i + 1, i + 2)) {
            return FAILED;
        }
        note_binding(self, parts_of(term)[i], parts_of(term)[i + 1]);
    }
    return rewrite_parts(self, term, body, body + 1) ? split_let(self, term) : FAILED;
}

/* ---- Local procedures ---- */

static bool rewrite_procedure(rewriter *self, usage *procedure) {
    if (procedure->state != NOT_REWRITTEN) {
        return true;
    }
    procedure->state = BEING_REWRITTEN;
    const bool whole = rewrite(self, procedure->lambda) != FAILED;
    procedure->state = REWRITTEN;
    return whole;
}

/* A procedure that was never called stays, so that any variable that it assigns keeps its box, as
 * an image of an enclosing closure requires. It becomes no code. */
static bool is_gone(const usage *procedure) {
    return procedure->state == MOVED ||
           (procedure->references == 0 && annotation_of(as_node(procedure->lambda))->was_copied);
}

static value rewrite_procedures(rewriter *self, value letrec) {
    value *parts = parts_of(letrec);
    const uint32_t body = as_node(letrec)->count - 1;
    for (uint32_t i = 0; i < body; i += 2) {
        usage *procedure = usage_of(&self->usages, parts[i]);
        if (!is_gone(procedure) && !rewrite_procedure(self, procedure)) {
            return FAILED;
        }
    }
    if (!rewrite_parts(self, letrec, body, body + 1)) {
        return FAILED;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < body; i += 2) {
        if (!is_gone(usage_of(&self->usages, parts[i]))) {
            parts[kept++] = parts[i];
            parts[kept++] = parts[i + 1];
        }
    }
    if (kept == body) {
        return letrec;
    }
    self->changed = true;
    parts[kept] = parts[body];
    return kept == 0 ? parts[0]
                     : make_term(self->cx, NODE_LETREC, original_of(letrec), parts, kept + 1);
}

/* Whether a procedure's only call from outside can be given the lambda itself. A loop that would
 * have no frame anyway, or that is already at its call, stays where it is. */
static bool may_move(const usage *procedure) {
    const annotation *notes = annotation_of(as_node(procedure->lambda));
    return procedure->recurs_as_loop && procedure->references == procedure->inner_references + 1 &&
           !procedure->is_free_in_savable && notes->has_frame && notes->caller == NULL;
}

static bool has_letrec(const node *term, int *room) {
    bool found = --*room < 0 || term->type == NODE_LETREC;
    for (uint32_t i = 0; !found && i < term->count; i++) {
        found = is_subtree(term, i) && has_letrec(as_node(term->parts[i]), room);
    }
    return found;
}

/* Whether the procedure is a loop, or has one, or is too large to tell quickly. */
static bool may_loop(const usage *procedure) {
    int room = LARGEST_SEARCHED;
    return procedure->inner_references > 0 || has_letrec(as_node(procedure->lambda), &room);
}

static value move_to_call(rewriter *self, usage *procedure, value call) {
    annotation *notes = annotation_of(as_node(procedure->lambda));
    procedure->state = MOVED;
    notes->caller = original_of(call);
    notes->is_loop = procedure->inner_references > 0;
    if (notes->is_loop) {
        return TERM(self->cx, NODE_LETREC, original_of(call), parts_of(parts_of(call)[0])[0],
                    procedure->lambda, call);
    }
    parts_of(call)[0] = procedure->lambda;
    return hoist_lambdas(self, call, as_node(call)->count - 1);
}

/* Whether a term has at most `*room` terms, makes no closure, and does not mention `variable`.
 * `room` bounds the recursion. */
static bool is_copyable(const node *term, value variable, int *room) {
    if (--*room < 0 || term->type == NODE_LAMBDA ||
        (term->type == NODE_LOCAL && term->parts[0] == variable)) {
        return false;
    }
    const bool binds = term->type == NODE_CALL && inline_call_of(term).lambda != NULL;
    for (uint32_t i = 0; i < term->count; i++) {
        if (!is_subtree(term, i)) {
            continue;
        }
        const node *part = as_node(term->parts[i]);
        if (part->type == NODE_LAMBDA && (annotation_of(part)->is_loop || (binds && i == 0) ||
                                          (binds && is_true(inline_call_of(term).producer) &&
                                           term->parts[i] != inline_call_of(term).producer))) {
            part = as_node(part->parts[LAMBDA_BODY]);
        }
        if (!is_copyable(part, variable, room)) {
            return false;
        }
    }
    return true;
}

/* Adds the references in a copy to the census, so that no procedure seems to have a single call
 * when it has gained another. */
static void count_references(const rewriter *self, const node *copy) {
    usage *variable = copy->type == NODE_LOCAL ? usage_of(&self->usages, copy->parts[0]) : NULL;
    if (variable != NULL) {
        variable->references++;
    }
    for (uint32_t i = 0; i < copy->count; i++) {
        if (is_subtree(copy, i)) {
            count_references(self, as_node(copy->parts[i]));
        }
    }
}

/* Where a savable lambda may need the procedure, the reference to it stays, ahead of the copy. That
 * costs no instruction, but keeps the procedure in the lambda's closure. */
static value copy_to_call(rewriter *self, const usage *procedure, value clause, value call) {
    copier copying = {.cx = self->cx, .from_terms = true, .renames = true};
    const value lambda = copy_clause(&copying, procedure->lambda, clause);
    if (lambda == FAILED) {
        return FAILED;
    }
    use_room(self, &copying);
    count_references(self, as_node(lambda));
    annotation *notes = annotation_of(as_node(lambda));
    *notes =
        (annotation){.original = notes->original, .caller = original_of(call), .has_frame = true};
    annotation_of(as_node(procedure->lambda))->was_copied = true;
    const value reference = parts_of(call)[0];
    parts_of(call)[0] = lambda;
    return procedure->is_free_in_savable
               ? TERM(self->cx, NODE_SEQUENCE, original_of(call), reference, call)
               : call;
}

static value inline_procedure(rewriter *self, usage *procedure, value call) {
    const value clause = clause_taking(procedure->lambda, as_node(call)->count - 1);
    if (!is_true(clause) || is_true(parts_of(clause)[LAMBDA_REST]) ||
        procedure->state == BEING_REWRITTEN || procedure->state == MOVED) {
        return call;
    }
    if (!rewrite_procedure(self, procedure)) {
        return FAILED;
    }
    annotation *notes = annotation_of(as_node(procedure->lambda));
    if (may_move(procedure) && self->is_large && may_loop(procedure)) {
        self->changed = self->changed || !notes->is_kept_apart;
        notes->is_kept_apart = true;
    } else if (may_move(procedure)) {
        return move_to_call(self, procedure, call);
    }
    int room = LARGEST_COPIED;
    const bool copies =
        self->room > 0 && !notes->is_loop && parameter_count(as_node(clause)) <= MOST_PARAMETERS &&
        is_copyable(as_node(parts_of(clause)[LAMBDA_BODY]), parts_of(parts_of(call)[0])[0], &room);
    return copies ? copy_to_call(self, procedure, clause, call) : call;
}

/* ---- Built-in procedures ---- */

static bool has_known_procedure(const rewriter *self, const node *call) {
    for (uint32_t i = 1; i < call->count; i++) {
        const value operand = call->parts[i];
        if (is_lambda(operand) || procedure_named(&self->usages, operand) != NULL ||
            is_kind(constant_of(self, operand), KIND_PRIMITIVE)) {
            return true;
        }
    }
    return false;
}

/* An operand that names a local procedure takes the place of its parameter throughout the copy. */
static value inline_built_in(rewriter *self, value source, value call) {
    const uint32_t count = as_node(call)->count - 1;
    const value clause = clause_taking(source, count);
    if (!is_true(clause) || is_true(as_node(clause)->parts[LAMBDA_REST]) ||
        !has_known_procedure(self, as_node(call))) {
        return call;
    }
    copier copying = {.cx = self->cx, .renames = true, .hides = true};
    for (uint32_t i = 0; i < count; i++) {
        const value operand = parts_of(call)[1 + i];
        if (procedure_named(&self->usages, operand) != NULL &&
            !map_set(self->cx, &copying.renamed, as_node(clause)->parts[LAMBDA_PARAMETERS + i],
                     parts_of(operand)[0])) {
            return FAILED;
        }
    }
    const value lambda = copy_clause(&copying, source, clause);
    if (lambda == FAILED) {
        return FAILED;
    }
    use_room(self, &copying);
    annotation_of(as_node(lambda))->caller = original_of(call);
    parts_of(call)[0] = lambda;
    for (uint32_t i = count; call != FAILED && i-- > 0;) {
        if (procedure_named(&self->usages, parts_of(call)[1 + i]) != NULL) {
            call = without_operand(self->cx, call, i);
        }
    }
    return call != FAILED ? hoist_lambdas(self, call, as_node(call)->count - 1) : FAILED;
}

/* ---- Calls, and the rest ---- */

static value rewrite_inlined_call(rewriter *self, value call) {
    const uint32_t count = as_node(call)->count - 1;
    for (uint32_t i = 0; i < count; i++) {
        note_binding(self, parts_of(parts_of(call)[0])[LAMBDA_PARAMETERS + i],
                     parts_of(call)[1 + i]);
    }
    return rewrite_parts(self, call, 0, 1) ? hoist_lambdas(self, call, count) : FAILED;
}

static value rewrite_call(rewriter *self, value term) {
    const node *call = as_node(term);
    if (!rewrite_parts(self, term, 1, call->count)) {
        return FAILED;
    }
    if (inline_call_of(call).lambda == as_node(call->parts[0])) {
        return rewrite_inlined_call(self, term);
    }
    if (!rewrite_parts(self, term, 0, 1) || !expose_primitive(self, term)) {
        return FAILED;
    }
    usage *procedure = procedure_named(&self->usages, call->parts[0]);
    if (procedure != NULL) {
        return inline_procedure(self, procedure, term);
    }
    /* Top-level code outside any lambda runs once, and a copy would cost more than it saved. */
    const value source = self->room > 0 && (self->depth > 1 || !self->is_top_level)
                             ? inlinable_built_in(call, self->source_of)
                             : FALSE_VALUE;
    if (is_true(source)) {
        return inline_built_in(self, source, term);
    }
    const value folded = fold(self, term);
    return folded == term ? split_comparison(self->cx, term) : folded;
}

static bool binds_procedures(const rewriter *self, const node *letrec) {
    return letrec->count > 1 && is_true(letrec->parts[0]) &&
           is_true(usage_of(&self->usages, letrec->parts[0])->lambda);
}

value rewrite(rewriter *self, value term) {
    if (!room_to_recurse(self->cx) || !safepoint(self->cx)) {
        return FAILED;
    }
    const node *form = as_node(term);
    if (form->type == NODE_CALL) {
        return rewrite_call(self, term);
    }
    if (form->type == NODE_LET) {
        return rewrite_let(self, term);
    }
    if (form->type == NODE_LETREC && binds_procedures(self, form)) {
        return rewrite_procedures(self, term);
    }
    self->depth += form->type == NODE_LAMBDA;
    const bool whole = rewrite_parts(self, term, 0, form->count);
    self->depth -= form->type == NODE_LAMBDA;
    return whole ? term : FAILED;
}

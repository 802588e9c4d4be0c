/* Makes terms, and copies trees. */
#include "runtime/optimise/term.h"

#include "runtime/value/recursion.h"

bool is_subtree(const node *form, uint32_t index) {
    switch (form->type) {
    case NODE_VARIABLE:
    case NODE_CONSTANT:
    case NODE_LOCAL:
    case NODE_GLOBAL:
        return false;
    case NODE_SET_LOCAL:
    case NODE_SET_GLOBAL:
    case NODE_DEFINE:
        return index == 1;
    case NODE_LET:
    case NODE_LETREC:
        return index % 2 == 1 || index + 1 == form->count;
    case NODE_LAMBDA:
        return index == LAMBDA_BODY || (index == LAMBDA_NEXT && is_true(form->parts[index]));
    default:
        return is_true(form->parts[index]);
    }
}

static node *blank_term(context *cx, node_type type, const node *original, size_t count) {
    node *made = allocate_object(
        cx, KIND_NODE, array_size(sizeof(node) + sizeof(annotation), count, sizeof(value)));
    if (made != NULL) {
        made->type = type;
        made->count = (uint32_t)count;
        made->position = original->position;
        annotation_of(made)->original = original;
    }
    return made;
}

value make_term(context *cx, node_type type, const node *original, const value *parts,
                size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (parts[i] == FAILED || !safepoint(cx)) {
            return FAILED;
        }
    }
    node *made = blank_term(cx, type, original, count);
    if (made == NULL) {
        return FAILED;
    }
    for (size_t i = 0; i < count; i++) {
        made->parts[i] = parts[i];
    }
    return object_value(made);
}

value without_part(context *cx, value term, uint32_t index) {
    if (term == FAILED) {
        return FAILED;
    }
    const node *whole = as_node(term);
    node *made = blank_term(cx, whole->type, annotation_of(whole)->original, whole->count - 1);
    if (made == NULL) {
        return FAILED;
    }
    *annotation_of(made) = *annotation_of(whole);
    for (uint32_t i = 0; i < made->count; i++) {
        made->parts[i] = whole->parts[i < index ? i : i + 1];
    }
    return object_value(made);
}

static bool is_binder(const node *form, uint32_t index) {
    const bool has_place =
        form->type == NODE_LAMBDA
            ? index >= LAMBDA_REST
            : (form->type == NODE_LET || form->type == NODE_LETREC) && !is_subtree(form, index);
    return has_place && is_true(form->parts[index]);
}

static bool rename_binders(copier *self, const node *form) {
    for (uint32_t i = 0; i < form->count; i++) {
        const value variable = form->parts[i];
        if (is_binder(form, i) && map_get(&self->renamed, variable) == ABSENT) {
            const node *old = as_node(variable);
            const value copy = NODE(self->cx, NODE_VARIABLE, old->position, old->parts[0],
                                    make_boolean(self->hides || is_hidden_variable(variable)),
                                    original_variable(variable));
            if (!map_set(self->cx, &self->renamed, variable, copy)) {
                return false;
            }
        }
    }
    return true;
}

static value copy_leaf(const copier *self, const node *form, uint32_t index) {
    const value part = form->parts[index];
    const value replacement =
        self->renames && form->type != NODE_CONSTANT && is_kind(part, KIND_NODE)
            ? map_get(&self->renamed, part)
            : ABSENT;
    return replacement != ABSENT ? replacement : part;
}

/* Notes the lambdas among a new term's parts that lowering may inline by itself. */
static void note_frameless_parts(const node *term) {
    if (term->type == NODE_LETREC && term->count == 3 && is_lambda(term->parts[1])) {
        annotation_of(as_node(term->parts[1]))->may_be_frameless = true;
    } else if (term->type == NODE_CALL && inline_call_of(term).lambda != NULL) {
        annotation_of(inline_call_of(term).lambda)->has_frame = false;
    }
}

static value copy_node(copier *self, const node *form, bool with_later_clauses) {
    if (!room_to_recurse(self->cx) || (self->renames && !rename_binders(self, form))) {
        return FAILED;
    }
    node *made = blank_term(self->cx, form->type, form, form->count);
    if (made == NULL) {
        return FAILED;
    }
    self->size++;
    for (uint32_t i = 0; i < form->count; i++) {
        if (i == LAMBDA_NEXT && !with_later_clauses) {
            made->parts[i] = FALSE_VALUE;
        } else {
            made->parts[i] =
                is_subtree(form, i) ? copy_tree(self, form->parts[i]) : copy_leaf(self, form, i);
        }
        if (made->parts[i] == FAILED || !safepoint(self->cx)) {
            return FAILED;
        }
    }
    if (self->from_terms) {
        *annotation_of(made) = *annotation_of(form);
    } else {
        annotation_of(made)->has_frame = form->type == NODE_LAMBDA;
        note_frameless_parts(made);
    }
    return object_value(made);
}

value copy_tree(copier *self, value tree) {
    return copy_node(self, as_node(tree), true);
}

value copy_clause(copier *self, value lambda, value clause) {
    const value copy = copy_node(self, as_node(clause), false);
    if (copy != FAILED) {
        annotation_of(as_node(copy))->original =
            self->from_terms ? annotation_of(as_node(lambda))->original : as_node(lambda);
    }
    return copy;
}

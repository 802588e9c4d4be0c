/* Bodies and top levels: the two passes over their definitions and expressions. */
#include "runtime/compile/body.h"

#include "runtime/bytecode/lower.h"
#include "runtime/compile/reload.h"
#include "runtime/value/table.h"

struct body_entry {
    body_entry *next;
    value variable;   /* a variable node or a cell; #f for an expression */
    finisher *finish; /* NULL once `code` is a node */
    value code;
    position where;
};

bool add_entry(expander *x, body *into, value variable, finisher *finish, value code) {
    body_entry *entry =
        variable == FAILED || code == FAILED ? NULL : allocate(x->cx, sizeof(body_entry));
    if (entry == NULL) {
        return false;
    }
    *entry = (body_entry){NULL, variable, finish, code, x->where};
    *(into->last != NULL ? &into->last->next : &into->first) = entry;
    into->last = entry;
    return true;
}

static bool bind_locally(expander *x, body *into, value form, value identifier, value binding) {
    const value earlier = scope_get(into->scope, identifier);
    if (earlier != ABSENT && map_get(&x->defaults, earlier) == ABSENT) {
        syntax_error(x, head(form), "this body already defines", identifier);
        return false;
    }
    return binding != FAILED && scope_bind(x->cx, into->scope, identifier, binding);
}

static value declare_cell(expander *x, value environment, value identifier) {
    const top_level *top = as_environment(environment);
    const value before = table_get(top->bindings, identifier);
    const value own = define_cell(x->cx, environment, identifier);
    if (own == FAILED) {
        return FAILED;
    }
    if (own == before && is_true(x->builtin_file) &&
        !map_set(x->cx, &x->assigned, own, TRUE_VALUE)) {
        return FAILED;
    }
    if (table_get(top->announced, identifier) != ABSENT) {
        table_remove(x->cx, top->announced, identifier);
    }
    return own;
}

value declare_variable(expander *x, body *into, value form, value identifier) {
    if (identifier == FAILED) {
        return FAILED;
    }
    if (is_environment(into->scope)) {
        return declare_cell(x, into->scope, identifier);
    }
    const value variable = build_variable(x, identifier, x->where);
    return bind_locally(x, into, form, identifier, variable) ? variable : FAILED;
}

value declare_default(expander *x, body *into, value form, value identifier) {
    const meaning found = resolve(x->cx, identifier, into->scope);
    if (found.binding != ABSENT && !is_default_of(found.binding, found.home) &&
        map_get(&x->defaults, found.binding) == ABSENT) {
        return found.binding != FAILED ? FALSE_VALUE : FAILED;
    }
    const value variable = declare_variable(x, into, form, identifier);
    if (is_cell(variable)) {
        resolve_cell(variable)->is_default = true;
        return variable;
    }
    return variable != FAILED && map_set(x->cx, &x->defaults, variable, TRUE_VALUE) ? variable
                                                                                    : FAILED;
}

bool declare_keyword(expander *x, body *into, value form, value identifier, value keyword) {
    if (!is_environment(into->scope)) {
        return bind_locally(x, into, form, identifier, keyword);
    }
    const value old = table_get(as_environment(into->scope)->bindings, identifier);
    if (into->amends_library && is_macro_of(old, into->scope, identifier) &&
        is_macro_of(keyword, into->scope, identifier)) {
        redefine_macro(old, keyword);
        return true;
    }
    return environment_bind(x->cx, into->scope, identifier, keyword);
}

value declare_temporary(expander *x, body *into, const char *name) {
    if (!is_environment(into->scope)) {
        return build_temporary(x, name);
    }
    const value label = intern_c(x->cx, name);
    return label == FAILED ? FAILED : make_cell(x->cx, label, into->scope);
}

static bool needs_entries_run(const macro *keyword, const body *into) {
    return keyword->uses_definitions && keyword->scope == into->scope &&
           is_environment(into->scope);
}

static bool scan_here(expander *x, value holder, body *into) {
    while (holder != FAILED) {
        const value form = head(holder);
        const value keyword = keyword_of(x, form, into->scope);
        if (!is_macro(keyword)) {
            return keyword != FAILED && add_entry(x, into, FALSE_VALUE, expand, holder);
        }
        const core_syntax *core = as_macro(keyword)->core;
        if (core != NULL) {
            return core->scan != NULL ? check_operands(x, core, form) && core->scan(x, form, into)
                                      : add_entry(x, into, FALSE_VALUE, expand, holder);
        }
        if (needs_entries_run(as_macro(keyword), into) && !run_entries(x, into)) {
            return false;
        }
        holder = use_macro(x, keyword, form, into->scope);
    }
    return false;
}

bool scan_form(expander *x, value holder, body *into) {
    const position outer = x->where;
    if (!descend(x, holder)) {
        return false;
    }
    const bool scanned = scan_here(x, holder, into);
    ascend(x, outer);
    return scanned;
}

bool scan_forms(expander *x, value list, body *into) {
    for (; is_pair(list); list = cdr(list)) {
        if (!scan_form(x, list, into)) {
            return false;
        }
    }
    return list != FAILED;
}

/* The node for an entry's expression. */
static value finish_entry(expander *x, body_entry *entry, value scope) {
    if (entry->finish == NULL) {
        return safepoint(x->cx) ? entry->code : FAILED;
    }
    const position outer = x->where;
    x->where = entry->where;
    entry->code = entry->finish(x, entry->code, scope);
    entry->finish = NULL;
    x->where = outer;
    if (is_true(entry->variable)) {
        name_lambda(entry->code, is_cell(entry->variable) ? as_cell(entry->variable)->name
                                                          : as_node(entry->variable)->parts[0]);
    }
    return entry->code;
}

/* The entries up to the last definition make a letrec*, and the rest are its body. */
static value finish_body(expander *x, const body *self) {
    const body_entry *first_expression = self->first;
    for (const body_entry *entry = self->first; entry != NULL; entry = entry->next) {
        if (is_true(entry->variable)) {
            first_expression = entry->next;
        }
    }
    value_buffer bindings = {0};
    value_buffer expressions = {0};
    body_entry *entry = self->first;
    for (; entry != first_expression; entry = entry->next) {
        if (!push_pair(x, &bindings, entry->variable, finish_entry(x, entry, self->scope))) {
            return FAILED;
        }
    }
    for (; entry != NULL; entry = entry->next) {
        if (!buffer_push(x->cx, &expressions, finish_entry(x, entry, self->scope))) {
            return FAILED;
        }
    }
    return build_chain(x, NODE_LETREC, &bindings, build_sequence(x, &expressions));
}

value expand_body(expander *x, value form, value forms, value scope) {
    body self = {.scope = make_scope(x->cx, scope)};
    if (self.scope == FAILED || !scan_forms(x, forms, &self)) {
        return FAILED;
    }
    if (self.last == NULL || is_true(self.last->variable)) {
        return syntax_error(x, head(form), "expected a body that ends with an expression, got",
                            forms);
    }
    return finish_body(x, &self);
}

static value top_level_node(expander *x, body_entry *entry, value environment) {
    const value expression = finish_entry(x, entry, environment);
    return is_true(entry->variable)
               ? NODE(x->cx, NODE_DEFINE, entry->where, entry->variable, expression)
               : expression;
}

static body_entry *next_to_run(const body *self) {
    return self->last_run != NULL ? self->last_run->next : self->first;
}

value finish_top_level(expander *x, body *self) {
    value_buffer nodes = {0};
    for (body_entry *entry = next_to_run(self); entry != NULL; entry = entry->next) {
        if (!buffer_push(x->cx, &nodes, top_level_node(x, entry, self->scope))) {
            return FAILED;
        }
    }
    return build_sequence(x, &nodes);
}

value evaluate_now(expander *x, value expression) {
    const value procedure = expression == FAILED ? FAILED : lower(x->cx, expression, x->home);
    return procedure == FAILED ? FAILED : call_from_expander(x, procedure, NULL, 0);
}

/* Each entry is given the steps that were left, and leaves them to the next. */
static bool run_next_entry(expander *x, body *self) {
    const intptr_t steps_left = x->steps_left;
    const long places_left = x->places_left;
    self->last_run = next_to_run(self);
    const value result = evaluate_now(x, top_level_node(x, self->last_run, self->scope));
    x->steps_left = steps_left;
    x->places_left = places_left;
    return result != FAILED;
}

bool run_entries(expander *x, body *self) {
    while (next_to_run(self) != NULL) {
        if (!run_next_entry(x, self)) {
            return false;
        }
    }
    return true;
}

value expand_entries(expander *x, body *self) {
    for (body_entry *entry = self->first; entry != NULL; entry = entry->next) {
        if (finish_entry(x, entry, self->scope) == FAILED) {
            return FAILED;
        }
    }
    list_builder entries = EMPTY_LIST_BUILDER;
    for (body_entry *entry = self->first; entry != NULL; entry = entry->next) {
        const bool is_fixed =
            is_true(entry->variable) && map_get(&x->assigned, entry->variable) == ABSENT;
        list_add(x->cx, &entries,
                 cons(x->cx, top_level_node(x, entry, self->scope),
                      is_fixed ? entry->variable : FALSE_VALUE));
    }
    return entries.head;
}

bool run_and_seal_entries(expander *x, const body *self, value entries) {
    const body_entry *already_run = self->first;
    for (; is_pair(entries); entries = cdr(entries)) {
        if (already_run != next_to_run(self)) {
            already_run = already_run->next;
        } else if (evaluate_now(x, car(car(entries))) == FAILED) {
            return false;
        }
        if (is_true(cdr(car(entries)))) {
            as_cell(cdr(car(entries)))->sealed = true;
        }
    }
    return entries != FAILED;
}

/* Lexical scopes, and what an identifier means in one. */
#include "runtime/compile/scope.h"

#include "runtime/compile/macro.h"
#include "runtime/value/table.h"

enum { MAX_LISTED_BINDINGS = 16 };

static bool is_scope(value v) {
    return is_kind(v, KIND_SCOPE);
}

value make_scope(context *cx, value parent) {
    lexical_scope *made =
        parent == FAILED ? NULL : allocate_object(cx, KIND_SCOPE, sizeof(lexical_scope));
    if (made != NULL) {
        made->parent = parent;
        made->bindings = NIL;
    }
    return object_value(made);
}

value make_transformer_scope(context *cx, value parent) {
    const value made = make_scope(cx, parent);
    if (made != FAILED) {
        as_scope(made)->is_transformer = true;
    }
    return made;
}

value scope_get(value scope, value identifier) {
    value bindings = slot_get(&as_scope(scope)->bindings);
    for (; is_pair(bindings); bindings = cdr(bindings)) {
        if (car(car(bindings)) == identifier) {
            return cdr(car(bindings));
        }
    }
    return bindings == NIL ? ABSENT : table_get(bindings, identifier);
}

static value table_from_bindings(context *cx, value bindings) {
    const value table = bindings == FAILED ? FAILED : make_table(cx);
    for (; table != FAILED && is_pair(bindings); bindings = cdr(bindings)) {
        if (table_add(cx, table, car(car(bindings)), cdr(car(bindings))) == FAILED) {
            return FAILED;
        }
    }
    return table;
}

bool scope_bind(context *cx, value scope, value identifier, value binding) {
    lexical_scope *self = as_scope(scope);
    note_bound(identifier);
    if (self->count > MAX_LISTED_BINDINGS) {
        return table_set(cx, self->bindings, identifier, binding);
    }
    value bindings = cons(cx, cons(cx, identifier, binding), self->bindings);
    if (self->count == MAX_LISTED_BINDINGS) {
        bindings = table_from_bindings(cx, bindings);
    }
    if (bindings == FAILED) {
        return false;
    }
    self->count++;
    slot_set(&self->bindings, bindings);
    return true;
}

static meaning search(context *cx, value identifier, value scope) {
    for (; is_scope(scope); scope = as_scope(scope)->parent) {
        const value binding = scope_get(scope, identifier);
        if (binding != ABSENT) {
            return (meaning){binding, scope, identifier};
        }
    }
    const value environment = latest_environment(scope);
    return (meaning){environment_lookup(cx, environment, identifier), environment, identifier};
}

meaning resolve(context *cx, value identifier, value scope) {
    while (is_alias(identifier)) {
        if (!safepoint(cx)) {
            return (meaning){FAILED, scope, identifier};
        }
        const alias *renamed = as_alias(identifier);
        if (is_true(slot_get(&renamed->bound))) {
            const meaning found = search(cx, identifier, scope);
            if (found.binding != ABSENT) {
                return found;
            }
        }
        identifier = renamed->original;
        scope = renamed->scope;
    }
    return search(cx, identifier, scope);
}

bool can_reach(value scope, value home) {
    while (scope != home && is_scope(scope) && !as_scope(scope)->is_transformer) {
        scope = as_scope(scope)->parent;
    }
    return scope == home;
}

/* Its binding; or the symbol that it stands for, if it has none. */
static value denotation(context *cx, value identifier, value scope) {
    const value binding = resolve(cx, identifier, scope).binding;
    if (binding == ABSENT) {
        return name_of(identifier);
    }
    return is_optional_keyword(binding) ? as_macro(binding)->name : binding;
}

value same_meaning(context *cx, value a, value scope_of_a, value b, value scope_of_b) {
    const value first = denotation(cx, a, scope_of_a);
    const value second = first == FAILED ? FAILED : denotation(cx, b, scope_of_b);
    return second != FAILED ? make_boolean(first == second) : FAILED;
}

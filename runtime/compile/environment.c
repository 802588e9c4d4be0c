/* Top-level environments, which any number of threads may share. */
#include "runtime/compile/environment.h"

#include "runtime/compile/identifier.h"
#include "runtime/compile/library.h"
#include "runtime/compile/state.h"
#include "runtime/value/table.h"

value make_environment(context *cx, environment_kind kind, value name) {
    top_level *made = allocate_object(cx, KIND_ENVIRONMENT, sizeof(top_level));
    if (made == NULL) {
        return FAILED;
    }
    made->head.name = name;
    made->head.closed_ports = made->local_versions = NIL;
    made->imports = FALSE_VALUE;
    made->replaced_in = FALSE_VALUE;
    made->c_scope = FALSE_VALUE;
    made->kind = kind;
    made->bindings = make_weak_table(cx, WEAK_KEYS);
    made->cells = make_weak_table(cx, WEAK_NAMES);
    made->announced = make_weak_table(cx, WEAK_NAMES);
    if (made->bindings == FAILED || made->cells == FAILED || made->announced == FAILED) {
        return FAILED;
    }
    for (value rest = state_get(cx, STATE_TOP_LEVEL_SYNTAX); is_pair(rest); rest = cdr(rest)) {
        if (!table_set(cx, made->bindings, car(car(rest)), cdr(car(rest)))) {
            return FAILED;
        }
    }
    return object_value(made);
}

/* An old environment points to its library, and not to the next version's environment, so that
 * keeping one old procedure does not keep every later version alive. */
value latest_environment(value environment) {
    const value which = slot_get(&as_environment(environment)->replaced_in);
    return is_true(which) ? slot_get(&as_library(which)->environment) : environment;
}

value force_binding(context *cx, value binding) {
    while (is_pair(binding)) {
        if (!load_library(cx, car(binding), NOWHERE)) {
            return FAILED;
        }
        binding = table_get(library_exports(car(binding)), cdr(binding));
    }
    return binding;
}

value unforced_binding(value environment, value identifier) {
    const top_level *self = as_environment(environment);
    const value own = table_get(self->bindings, identifier);
    return own == ABSENT && is_true(self->imports) ? unforced_binding(self->imports, identifier)
                                                   : own;
}

value environment_lookup(context *cx, value environment, value identifier) {
    return force_binding(cx, unforced_binding(environment, identifier));
}

value environment_bindings(context *cx, value environment) {
    list_builder all = EMPTY_LIST_BUILDER;
    for (; is_true(environment); environment = as_environment(environment)->imports) {
        entry_walk each = walk_entries(as_environment(environment)->bindings);
        while (next_entry(cx, &each)) {
            if (!list_add(cx, &all, cons(cx, each.key, each.item))) {
                return FAILED;
            }
        }
        if (each.interrupted) {
            return FAILED;
        }
    }
    return all.head;
}

bool environment_bind(context *cx, value environment, value identifier, value binding) {
    note_bound(identifier);
    return table_set(cx, as_environment(environment)->bindings, identifier, binding);
}

value own_cell(context *cx, value environment, value identifier) {
    const value cells = as_environment(environment)->cells;
    const value known = table_get(cells, identifier);
    return known != ABSENT
               ? known
               : table_add(cx, cells, identifier, make_cell(cx, name_of(identifier), environment));
}

value define_cell(context *cx, value environment, value identifier) {
    const value shadowed = environment_lookup(cx, environment, identifier);
    const value own = shadowed == FAILED ? FAILED : own_cell(cx, environment, identifier);
    if (own == FAILED) {
        return FAILED;
    }
    resolve_cell(own)->is_default = false;
    if (own == shadowed) {
        return own;
    }
    if (is_cell(shadowed)) {
        set_cell_value(own, cell_value(shadowed));
    }
    return environment_bind(cx, environment, identifier, own) ? own : FAILED;
}

bool is_default_of(value binding, value environment) {
    return is_cell(binding) && resolve_cell(binding)->is_default &&
           slot_get(&resolve_cell(binding)->home) == environment;
}

value cell_to_use(context *cx, value environment, value identifier, value found) {
    if (found == ABSENT) {
        return own_cell(cx, environment, identifier);
    }
    if (as_cell(found)->home != environment &&
        table_get(as_environment(environment)->announced, identifier) != ABSENT) {
        return define_cell(cx, environment, identifier);
    }
    return found;
}

value environment_find(context *cx, value environment, value name) {
    const value binding = environment_lookup(cx, environment, name);
    return binding == FAILED || is_cell(binding) ? binding : ABSENT;
}

bool environment_define(context *cx, value environment, value name, value contents) {
    const value own =
        name == FAILED || contents == FAILED ? FAILED : define_cell(cx, environment, name);
    if (own == FAILED) {
        return false;
    }
    set_cell_value(own, contents);
    return true;
}

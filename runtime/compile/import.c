/* Import sets: works out the names that one brings, and binds them in an environment. A set is a
 * new list of (name . binding). */
#include "runtime/compile/import.h"

#include "runtime/compile/local-version.h"
#include "runtime/compile/search.h"
#include "runtime/compile/state.h"
#include "runtime/value/string.h"
#include "runtime/value/table.h"

static value promised_exports(context *cx, value which, value names) {
    list_builder set = EMPTY_LIST_BUILDER;
    for (; is_pair(names); names = cdr(names)) {
        list_add(cx, &set, cons(cx, car(names), cons(cx, which, car(names))));
    }
    return names == FAILED ? FAILED : set.head;
}

static value exports_of(expander *x, value which) {
    const value imported = cons(x->cx, which, x->imported);
    if (imported == FAILED) {
        return FAILED;
    }
    x->imported = imported;
    if (is_builtin_library(which) && !is_true(library_exports(which))) {
        const value names = declared_exports(x->cx, which);
        if (is_true(names)) {
            return promised_exports(x->cx, which, names);
        }
    }
    return load_library(x->cx, which, x->where) ? table_entries(x->cx, library_exports(which))
                                                : FAILED;
}

static bool index_by_name(expander *x, value set, map *entries) {
    for (; is_pair(set); set = cdr(set)) {
        if (!spend(x, COST_VISIT) || !map_set(x->cx, entries, car(car(set)), car(set))) {
            return false;
        }
    }
    return true;
}

/* The entry for the name that is the holder's car. */
static value entry_for(expander *x, value form, const map *entries, value holder) {
    const value name = name_of(identifier_in(x, form, holder));
    if (name == FAILED || !spend(x, COST_VISIT)) {
        return FAILED;
    }
    const value entry = map_get(entries, name);
    if (entry == ABSENT) {
        x->where = place_of(x, holder);
        return syntax_error(x, head(form), "the import set does not have the name", name);
    }
    return entry;
}

/* `form` is (only set name ...) or (except set name ...). */
static value select_names(expander *x, value form, value set, bool keeps_listed) {
    map entries = {0};
    map listed = {0};
    if (!index_by_name(x, set, &entries)) {
        return FAILED;
    }
    for (value rest = tail(tail(form)); is_pair(rest); rest = cdr(rest)) {
        const value entry = entry_for(x, form, &entries, rest);
        if (entry == FAILED || !map_set(x->cx, &listed, car(entry), TRUE_VALUE)) {
            return FAILED;
        }
    }
    list_builder kept = EMPTY_LIST_BUILDER;
    for (; is_pair(set); set = cdr(set)) {
        if (!safepoint(x->cx)) {
            return FAILED;
        }
        if ((map_get(&listed, car(car(set))) != ABSENT) == keeps_listed) {
            list_add(x->cx, &kept, car(set));
        }
    }
    return kept.head;
}

/* All the renamings happen at once, so two names can be swapped. */
static value rename_names(expander *x, value form, value set) {
    map entries = {0};
    if (!index_by_name(x, set, &entries)) {
        return FAILED;
    }
    map renamed = {0};
    for (value rest = tail(tail(form)); is_pair(rest); rest = cdr(rest)) {
        if (!check_list(x, form, rest, 2, 2, "(name new-name)")) {
            return FAILED;
        }
        const value entry = entry_for(x, form, &entries, car(rest));
        const value name = entry == FAILED ? FAILED : identifier_in(x, form, tail(car(rest)));
        if (name == FAILED) {
            return FAILED;
        }
        if (map_get(&renamed, entry) == ABSENT) {
            set_car(entry, name_of(name));
        } else {
            set = cons(x->cx, cons(x->cx, name_of(name), cdr(entry)), set);
        }
        if (!map_set(x->cx, &renamed, entry, TRUE_VALUE)) {
            return FAILED;
        }
    }
    return set;
}

static value prefixed(context *cx, value prefix, value name) {
    const value text = join_strings(cx, symbol_name(prefix), symbol_name(name));
    return text == FAILED ? FAILED
                          : intern(cx, as_string(text)->characters, as_string(text)->length);
}

static value prefix_names(expander *x, value form, value holder, value set) {
    const value prefix = check_list(x, form, holder, 3, 3, "(prefix import-set identifier)")
                             ? name_of(identifier_in(x, form, tail(tail(form))))
                             : FAILED;
    if (prefix == FAILED) {
        return FAILED;
    }
    for (value rest = set; is_pair(rest); rest = cdr(rest)) {
        const value name = spend(x, COST_FORM) ? prefixed(x->cx, prefix, car(car(rest))) : FAILED;
        if (name == FAILED) {
            return FAILED;
        }
        set_car(car(rest), name);
    }
    return set;
}

static value evaluate_set(expander *x, value holder);

static value evaluate_set_here(expander *x, value holder) {
    const value form = head(holder);
    const value word = head(form);
    const bool selects = is_named(word, "only") || is_named(word, "except");
    const bool modifies = selects || is_named(word, "rename") || is_named(word, "prefix");
    const intptr_t length = measure_list(x->cx, form);
    if (length == LIST_INTERRUPTED) {
        return FAILED;
    }
    if (!modifies || !is_pair(head(tail(form))) || length < 0) {
        return exports_of(
            x, find_library(x->cx, strip_aliases(x->cx, form), requester_of(x), x->where));
    }
    const value set = evaluate_set(x, tail(form));
    if (set == FAILED) {
        return FAILED;
    }
    if (selects) {
        return select_names(x, form, set, is_named(word, "only"));
    }
    return is_named(word, "rename") ? rename_names(x, form, set)
                                    : prefix_names(x, form, holder, set);
}

static value evaluate_set(expander *x, value holder) {
    const position outer = x->where;
    if (!descend(x, holder)) {
        return FAILED;
    }
    const value set = evaluate_set_here(x, holder);
    ascend(x, outer);
    return set;
}

static bool is_top_level_syntax(const context *cx, value binding) {
    value rest = state_get(cx, STATE_TOP_LEVEL_SYNTAX);
    while (is_pair(rest) && cdr(car(rest)) != binding) {
        rest = cdr(rest);
    }
    return is_pair(rest);
}

/* The names that give way; and the variables among them, by their names inside their libraries. */
static const char *const disputed_names[] = {"bytevector-copy!", "hash-table-merge!", "<>", "<...>",
                                             NULL};
static const char *const yielding_names[] = {"r6rs-bytevector-copy!", "srfi-125-merge!", NULL};

bool gives_way(value forced_binding) {
    return is_optional_keyword(forced_binding) || is_built_in_among(forced_binding, yielding_names);
}

value prevailing_binding(context *cx, value environment, value name, value binding) {
    const value before =
        is_named_among(name, disputed_names) ? environment_lookup(cx, environment, name) : ABSENT;
    if (before == ABSENT) {
        return binding;
    }
    const value forced = force_binding(cx, binding);
    return before == FAILED || gives_way(forced) ? before : forced;
}

static bool check_agreement(expander *x, value environment, value name, value binding) {
    const value before = environment_lookup(x->cx, environment, name);
    if (before == ABSENT || before == FAILED || is_top_level_syntax(x->cx, before) ||
        is_default_of(before, environment) || gives_way(before)) {
        return before != FAILED;
    }
    const value now = force_binding(x->cx, binding);
    if (now != before && now != FAILED) {
        syntax_error(x, FALSE_VALUE,
                     "an import gives a second meaning to a name; use except or rename for", name);
    }
    return now == before;
}

/* Code that used the name before it had any binding gets the imported value. */
static bool fill_awaited_cell(context *cx, value environment, value name, value binding) {
    const value own = table_get(as_environment(environment)->cells, name);
    if (own == ABSENT || cell_value(own) != ABSENT) {
        return true;
    }
    const value imported = force_binding(cx, binding);
    if (is_cell(imported)) {
        slot_replace(&resolve_cell(own)->contents, ABSENT, cell_value(imported));
    }
    return imported != FAILED;
}

/* Built-in code is not checked, since that would load what it may never use. */
static bool bind_set(expander *x, value set, value environment) {
    const bool rebinds = as_environment(environment)->kind == ENVIRONMENT_INTERACTION ||
                         requester_of(x) == FROM_BUILTIN_CODE;
    for (; is_pair(set); set = cdr(set)) {
        const value name = car(car(set));
        const value binding = requester_of(x) == FROM_BUILTIN_CODE
                                  ? cdr(car(set))
                                  : prevailing_binding(x->cx, environment, name, cdr(car(set)));
        if (binding == FAILED || !spend(x, COST_VISIT) ||
            (!rebinds && !check_agreement(x, environment, name, binding)) ||
            !fill_awaited_cell(x->cx, environment, name, binding) ||
            !environment_bind(x->cx, environment, name, binding)) {
            return false;
        }
    }
    return set != FAILED;
}

/* Most built-in libraries import all the primitives. To bind each of those would take longer than
 * the rest of a small library's load, so they lie under the library's own bindings instead. */
static bool share_primitives(expander *x, value set, value environment) {
    const bool is_all = requester_of(x) == FROM_BUILTIN_CODE && has_length(set, 3) &&
                        is_named(car(set), "foster") && is_named(car(cdr(cdr(set))), "primitives");
    if (is_all) {
        ((top_level *)object_of(environment))->imports = state_get(x->cx, STATE_PRIMITIVES);
    }
    return is_all;
}

bool import_all(expander *x, value form, value environment) {
    const position outer = x->where;
    bool imported = true;
    for (value rest = tail(form); imported && is_pair(rest); rest = cdr(rest)) {
        x->where = place_of(x, rest);
        imported = share_primitives(x, car(rest), environment) ||
                   bind_set(x, evaluate_set(x, rest), environment);
        x->where = outer;
    }
    return imported;
}

bool import_library(expander *x, value which, value environment) {
    return bind_set(x, exports_of(x, which), environment);
}

value import_into_new(expander *x, value import_sets) {
    context *cx = x->cx;
    const intptr_t count = import_sets != FAILED ? measure_list(cx, import_sets) : 0;
    if (count < 0) {
        return count == LIST_INTERRUPTED ? FAILED
                                         : wrong_type(cx, "a list of import sets", import_sets);
    }
    const value form = cons(cx, intern_c(cx, "import"), import_sets);
    const value made =
        form == FAILED ? FAILED : make_environment(cx, ENVIRONMENT_RESTRICTED, FALSE_VALUE);
    return made != FAILED && import_all(x, form, made) ? made : FAILED;
}

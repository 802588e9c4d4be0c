/* Starts the expander, and serves the floors above it. */
#include "runtime/compile/compile.h"

#include "runtime/bytecode/lower.h"
#include "runtime/compile/body.h"
#include "runtime/compile/forms.h"
#include "runtime/compile/import.h"
#include "runtime/compile/library-forms.h"
#include "runtime/compile/search.h"
#include "runtime/compile/standard-libraries.h"
#include "runtime/compile/state.h"
#include "runtime/text/source.h"
#include "runtime/value/parameter.h"
#include "runtime/value/table.h"

#include <string.h>

static const core_syntax *const exported_forms[] = {
    basic_forms,  binding_forms, conditional_forms, definition_forms, inclusion_forms,
    lambda_forms, macro_forms,   quotation_forms,   record_forms,
};

/* Adds a (name . macro) for each of an array of forms. */
static value add_core_syntax(context *cx, const core_syntax *forms, value entries) {
    for (; forms->name != NULL; forms++) {
        const value name = intern_c(cx, forms->name);
        const value made = make_macro(cx, FALSE_VALUE, FALSE_VALUE);
        if (made != FAILED) {
            as_macro(made)->name = name;
            as_macro(made)->core = forms;
        }
        entries = cons(cx, cons(cx, name, made), entries);
    }
    return entries;
}

static bool export_core_syntax(context *cx, value exports) {
    value entries = NIL;
    for (size_t i = 0; i < COUNT_OF(exported_forms); i++) {
        entries = add_core_syntax(cx, exported_forms[i], entries);
    }
    while (is_pair(entries) && table_set(cx, exports, car(car(entries)), cdr(car(entries)))) {
        entries = cdr(entries);
    }
    return entries == NIL;
}

static bool export_primitive(context *cx, const primitive_definition *definition, value exports) {
    const value procedure = make_primitive(cx, definition);
    const value made =
        procedure == FAILED ? FAILED : make_cell(cx, as_primitive(procedure)->name, FALSE_VALUE);
    if (made == FAILED) {
        return false;
    }
    as_cell(made)->contents = procedure;
    as_cell(made)->sealed = true;
    return table_set(cx, exports, as_cell(made)->name, made);
}

static value read_name(context *cx, const char *text) {
    const value forms = read_source(cx, text, strlen(text), FALSE_VALUE, false, FALSE_VALUE);
    return forms == FAILED ? FAILED : head(forms);
}

static bool make_primitives_library(context *cx, const primitive_definition *const *primitives) {
    const value exports = make_table(cx);
    if (exports == FAILED) {
        return false;
    }
    for (; *primitives != NULL; primitives++) {
        if (!export_primitive(cx, *primitives, exports)) {
            return false;
        }
    }
    const value name = read_name(cx, "(foster private primitives)");
    const value made = make_library(cx, name, FALSE_VALUE);
    const value shared = made != FAILED ? make_environment(cx, ENVIRONMENT_LIBRARY, name) : FAILED;
    if (shared == FAILED || !export_core_syntax(cx, exports)) {
        return false;
    }
    ((top_level *)object_of(shared))->bindings = exports;
    slot_set(&as_vector(root_get(cx, ROOT_EXPANDER))->items[STATE_PRIMITIVES], shared);
    as_library(made)->definition = NIL;
    as_library(made)->exports = exports;
    return table_set(cx, state_get(cx, STATE_FOUND_LIBRARIES), library_key(cx, name, NOWHERE),
                     made);
}

static bool make_state(context *cx) {
    const value slots[STATE_COUNT] = {
        [STATE_FOUND_LIBRARIES] = make_table(cx),
        [STATE_DEFINED_LIBRARIES] = make_table(cx),
        [STATE_LOADING] = make_parameter(cx, FALSE_VALUE, FALSE_VALUE),
        [STATE_CALL_DEPTH] = make_parameter(cx, make_fixnum(0), FALSE_VALUE),
        [STATE_PRIMITIVES] = FALSE_VALUE,
        [STATE_TOP_LEVEL_SYNTAX] = add_core_syntax(cx, library_forms, NIL),
    };
    const value list = list_from_array(cx, slots, STATE_COUNT);
    const value state = list == FAILED ? FAILED : vector_from_list(cx, list);
    if (state != FAILED) {
        root_set(cx, ROOT_EXPANDER, state);
    }
    return state != FAILED;
}

static bool make_interaction_environment(context *cx) {
    expander x = start_expander(cx, FALSE_VALUE);
    const value made = make_environment(cx, ENVIRONMENT_INTERACTION, FALSE_VALUE);
    if (made == FAILED || !import_library(&x, builtin_library(cx, "foster/syntax.sld"), made)) {
        return false;
    }
    for (const char *const *path = r7rs_small_paths; *path != NULL; path++) {
        if (!import_library(&x, builtin_library(cx, *path), made)) {
            return false;
        }
    }
    root_set(cx, ROOT_INTERACTION_ENVIRONMENT, made);
    return true;
}

bool compiler_start(context *cx, const builtins *provided) {
    set_builtin_sources(provided->sources);
    set_body_loader(provided->load_body);
    set_library_loader(load_library_source);
    return make_state(cx) && make_primitives_library(cx, provided->primitives) &&
           make_interaction_environment(cx);
}

/* Each variable is a cell of the scope's own, so that it can be assigned. */
static value scope_with(context *cx, value environment, value variables) {
    const value scope = is_pair(variables) ? make_scope(cx, environment) : environment;
    for (; scope != FAILED && is_pair(variables); variables = cdr(variables)) {
        const value name = car(car(variables));
        const value made = make_cell(cx, name, scope);
        if (made == FAILED || !scope_bind(cx, scope, name, made)) {
            return FAILED;
        }
        as_cell(made)->contents = is_pair(cdr(car(variables))) ? car(cdr(car(variables))) : ABSENT;
    }
    return scope;
}

value compile_form_among(context *cx, value holder, value environment, value source_map,
                         value variables) {
    if (holder == FAILED || source_map == FAILED) {
        return FAILED;
    }
    expander x = start_expander(cx, source_map);
    x.home = latest_environment(environment);
    x.where = place_of(&x, holder);
    body top = {.scope = x.home,
                .amends_library = as_environment(x.home)->kind == ENVIRONMENT_LIBRARY};
    top.scope = scan_form(&x, holder, &top) ? scope_with(cx, x.home, variables) : FAILED;
    return top.scope == FAILED ? FAILED : lower(cx, finish_top_level(&x, &top), x.home);
}

value compile_form(context *cx, value holder, value environment, value source_map) {
    return compile_form_among(cx, holder, environment, source_map, NIL);
}

value make_restricted_environment(context *cx, value import_sets) {
    expander x = start_expander(cx, FALSE_VALUE);
    return import_into_new(&x, import_sets);
}

value library_value(context *cx, const char *library_name, const char *name) {
    const value found = find_library(cx, read_name(cx, library_name), FROM_BUILTIN_CODE, NOWHERE);
    const value wanted = found == FAILED ? FAILED : intern_c(cx, name);
    const value binding = force_binding(cx, cons(cx, found, wanted));
    if (binding == FAILED) {
        return FAILED;
    }
    const value contents = is_cell(binding) ? cell_value(binding) : ABSENT;
    return contents != ABSENT ? contents
                              : fail(cx, ERROR_UNBOUND, LIST(cx, wanted),
                                     "%s exports no variable named", library_name);
}

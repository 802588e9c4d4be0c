/* import and define-library: works through a library's declarations, and runs its body. */
#include "runtime/compile/library-forms.h"

#include "runtime/compile/announce.h"
#include "runtime/compile/body.h"
#include "runtime/compile/confine.h"
#include "runtime/compile/forms.h"
#include "runtime/compile/import.h"
#include "runtime/compile/inclusion-forms.h"
#include "runtime/compile/reload.h"
#include "runtime/compile/state.h"
#include "runtime/text/source.h"
#include "runtime/value/c-text.h"
#include "runtime/value/table.h"

typedef struct {
    value form;
    value environment;
    value_buffer exports; /* the export declarations */
    value_buffer bodies;  /* lists of forms */
} declarations;

static bool add_declarations(expander *x, declarations *self, value list);

static bool add_declaration(expander *x, declarations *self, value holder) {
    const value form = head(holder);
    const intptr_t length = measure_list(x->cx, form);
    if (length == LIST_INTERRUPTED) {
        return false;
    }
    const value word = length > 0 ? head(form) : FALSE_VALUE;
    if (is_named(word, "export")) {
        return buffer_push(x->cx, &self->exports, form);
    }
    if (is_named(word, "import")) {
        return import_all(x, form, self->environment);
    }
    if (is_named(word, "begin")) {
        return buffer_push(x->cx, &self->bodies, tail(form));
    }
    if (is_named(word, "include") || is_named(word, "include-ci")) {
        return buffer_push(x->cx, &self->bodies,
                           included_forms(x, form, is_named(word, "include-ci")));
    }
    if (is_named(word, "include-library-declarations")) {
        return add_declarations(x, self, included_forms(x, form, false));
    }
    if (is_named(word, "reaches") && requester_of(x) == FROM_BUILTIN_CODE) {
        return true; /* see reach_of */
    }
    if (is_named(word, "cond-expand")) {
        return add_declarations(x, self, chosen_forms(x, form));
    }
    malformed(x, self->form, "a declaration, such as export, import, begin or include", holder);
    return false;
}

static bool add_declarations(expander *x, declarations *self, value list) {
    const position outer = x->where;
    for (; is_pair(list); list = cdr(list)) {
        if (!descend(x, list)) {
            return false;
        }
        const bool added = add_declaration(x, self, list);
        ascend(x, outer);
        if (!added) {
            return false;
        }
    }
    return list != FAILED;
}

/* A re-export stays a promise, so that a library of them loads nothing. A built-in library's names
 * are all promised before it is loaded, so one that it lacks just stays unbound. */
static bool add_export(expander *x, value form, value holder, value environment, value exports) {
    const value spec = head(holder);
    const bool renames = is_named(head(spec), "rename") && has_length(spec, 3);
    const value internal = name_of(renames ? head(tail(spec)) : spec);
    const value external = name_of(renames ? head(tail(tail(spec))) : spec);
    if (!is_symbol(internal) || !is_symbol(external)) {
        malformed(x, form, "an identifier, or (rename internal external)", holder);
        return false;
    }
    const value binding = unforced_binding(environment, internal);
    if (binding == ABSENT && requester_of(x) == FROM_BUILTIN_CODE) {
        return true;
    }
    const value kept = binding == ABSENT ? ABSENT : table_add(x->cx, exports, external, binding);
    if (kept == FAILED || (kept == binding && binding != ABSENT)) {
        return kept != FAILED && safepoint(x->cx);
    }
    x->where = place_of(x, holder);
    syntax_error(x, head(form),
                 binding == ABSENT ? "the library neither defines nor imports"
                                   : "two different things are exported as",
                 binding == ABSENT ? internal : external);
    return false;
}

static value gather_exports(expander *x, const declarations *self) {
    const value exports = make_table(x->cx);
    for (size_t i = 0; exports != FAILED && i < self->exports.count; i++) {
        const value form = self->exports.items[i];
        for (value rest = tail(form); is_pair(rest); rest = cdr(rest)) {
            if (!add_export(x, form, rest, self->environment, exports)) {
                return FAILED;
            }
        }
    }
    return exports;
}

static bool scan_bodies(expander *x, const declarations *self, body *into) {
    for (size_t i = 0; i < self->bodies.count; i++) {
        if (!announce_definitions(x->cx, self->bodies.items[i], self->environment)) {
            return false;
        }
    }
    for (size_t i = 0; i < self->bodies.count; i++) {
        for (value rest = self->bodies.items[i]; is_pair(rest); rest = cdr(rest)) {
            renew_limits(x);
            if (!scan_form(x, rest, into)) {
                return false;
            }
        }
    }
    renew_limits(x);
    return true;
}

/* Makes the library's environment, and takes its body through the first pass. */
static bool scan_library(expander *x, value which, declarations *self, body *top) {
    top->scope = self->environment =
        make_environment(x->cx, ENVIRONMENT_LIBRARY, as_library(which)->name);
    x->home = is_builtin_library(which) ? FALSE_VALUE : self->environment;
    return self->environment != FAILED && add_declarations(x, self, tail(tail(self->form))) &&
           scan_bodies(x, self, top);
}

static void publish(value which, value environment, value exports) {
    slot_set(&as_library(which)->environment, environment);
    slot_set(&as_library(which)->exports, exports);
}

static bool instantiate(expander *x, value form, value which) {
    declarations self = {.form = form};
    body top = {0};
    const value outer = x->home;
    const value exports = scan_library(x, which, &self, &top) ? gather_exports(x, &self) : FAILED;
    if (exports == FAILED || !run_entries(x, &top)) {
        return false;
    }
    x->home = outer;
    publish(which, self.environment, exports);
    return true;
}

/* Loads the form as a draft, and commits that as the new version of the loaded library `which`. */
static bool instantiate_anew(expander *x, value form, value which) {
    const value draft = make_library(x->cx, as_library(which)->name, FALSE_VALUE);
    return draft != FAILED && instantiate(x, form, draft) && commit_reload(x->cx, which, draft);
}

/* If a user's library of that name is already loaded, this reloads it. `file` may be #f. */
static bool define_library(expander *x, value form, value file) {
    context *cx = x->cx;
    /* A macro may have written the form, but a library sees only what it imports. */
    form = is_alias(head(form)) ? strip_aliases(cx, form) : form;
    const value name = form == FAILED ? FAILED : strip_aliases(cx, head(tail(form)));
    const value key = library_key(cx, name, place_of(x, tail(form)));
    const value earlier = key == FAILED ? FALSE_VALUE : loaded_user_library(cx, key);
    if (is_true(earlier)) {
        return instantiate_anew(x, form, earlier);
    }
    const value made = key == FAILED ? FAILED : make_library(cx, name, file);
    return made != FAILED && instantiate(x, form, made) &&
           table_set(cx, state_get(cx, STATE_DEFINED_LIBRARIES), key, made);
}

static bool check_top_level(expander *x, value form, const body *into) {
    if (is_environment(into->scope)) {
        const environment_kind kind = as_environment(into->scope)->kind;
        if (kind == ENVIRONMENT_INTERACTION || kind == ENVIRONMENT_PROGRAM ||
            into->amends_library) {
            return true;
        }
    }
    syntax_error(x, head(form),
                 "allowed only at the top level of a program or the interaction environment, got",
                 form);
    return false;
}

static bool scan_import(expander *x, value form, body *into) {
    if (sandbox_of_home(into->scope) != NULL) {
        return import_within(x, form, into->scope);
    }
    return check_top_level(x, form, into) && import_all(x, form, into->scope);
}

static bool scan_define_library(expander *x, value form, body *into) {
    return check_top_level(x, form, into) && define_library(x, form, FALSE_VALUE);
}

const core_syntax library_forms[] = {
    {"import", "import-set ...", "Makes the exports of libraries visible.", 1, ANY_NUMBER,
     .scan = scan_import},
    {"define-library", "name declaration ...", "Defines a library, and runs its body.", 1,
     ANY_NUMBER, .scan = scan_define_library},
    {0},
};

/* The key of the library that the holder's car defines. */
static value key_defined_by(expander *x, value holder) {
    const value form = head(holder);
    const intptr_t length = measure_list(x->cx, form);
    if (length == LIST_INTERRUPTED) {
        return FAILED;
    }
    if (!is_named(head(form), "define-library") || length < 2) {
        return malformed(x, FALSE_VALUE, "(define-library name declaration ...)", holder);
    }
    return library_key(x->cx, head(tail(form)), place_of(x, tail(form)));
}

/* Libraries that stand before the wanted one in its file are defined as at top level, unless they
 * have been loaded. */
static bool load_library_file(context *cx, value which,
                              bool (*load)(expander *x, value form, value which)) {
    const library *self = as_library(which);
    expander x = start_expander(cx, make_source_map(cx));
    const value wanted = x.source_map == FAILED ? FAILED : library_key(cx, self->name, NOWHERE);
    value forms = wanted == FAILED ? FAILED : read_source_file(cx, self->file, false, x.source_map);
    for (value rest = forms; is_pair(rest); rest = cdr(rest)) {
        if (key_defined_by(&x, rest) == FAILED) {
            return false;
        }
    }
    for (; is_pair(forms); forms = cdr(forms)) {
        x.where = place_of(&x, forms);
        const value key = key_defined_by(&x, forms);
        if (key == wanted) {
            return load(&x, car(forms), which);
        }
        if (key == FAILED || (!is_true(loaded_user_library(cx, key)) &&
                              !define_library(&x, car(forms), self->file))) {
            return false;
        }
    }
    if (forms != FAILED) {
        fail_at(cx, (position){self->file, 1, 1}, ERROR_SYNTAX, LIST(cx, self->name),
                "this file should define, but does not, the library");
    }
    return false;
}

bool reload_library(context *cx, value which) {
    const library *self = as_library(which);
    if (is_builtin_library(which) || !is_true(self->file)) {
        fail(cx, ERROR_GENERAL, LIST(cx, self->name),
             "expected a library that was found in a file, got %s",
             is_builtin_library(which) ? "the built-in" : "one that was defined at top level:");
        return false;
    }
    return is_true(library_exports(which)) ? load_library_file(cx, which, instantiate_anew)
                                           : load_library(cx, which, NOWHERE);
}

static body_loader *_Atomic load_body;

void set_body_loader(body_loader *loader) {
    load_body = loader;
}

static expander start_builtin_expander(context *cx, value which) {
    expander x = start_expander(cx, FALSE_VALUE);
    x.builtin_file = as_library(which)->file;
    return x;
}

value expand_builtin_body(context *cx, value which) {
    expander x = start_builtin_expander(cx, which);
    declarations self = {.form = as_library(which)->definition};
    body top = {0};
    return scan_library(&x, which, &self, &top)
               ? cons(cx, self.environment, expand_entries(&x, &top))
               : FAILED;
}

static bool load_builtin_library(context *cx, value which) {
    expander x = start_builtin_expander(cx, which);
    declarations self = {.form = as_library(which)->definition};
    body top = {0};
    const char *path = string_to_c(cx, x.builtin_file);
    if (path == NULL || !scan_library(&x, which, &self, &top)) {
        return false;
    }
    const builtin_source *source = find_builtin_source(path);
    const value entries =
        source->body != NULL ? load_body(cx, source, self.environment) : expand_entries(&x, &top);
    const value exports = entries != FAILED ? gather_exports(&x, &self) : FAILED;
    if (exports == FAILED || !run_and_seal_entries(&x, &top, entries)) {
        return false;
    }
    publish(which, self.environment, exports);
    return true;
}

bool load_library_source(context *cx, value which) {
    return is_builtin_library(which) ? load_builtin_library(cx, which)
                                     : load_library_file(cx, which, instantiate);
}

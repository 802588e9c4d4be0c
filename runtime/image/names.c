/* Finds the best name for each thing that the built-in libraries hold. The first name that a thing
 * is given stands, so the best are given first. */
#include "runtime/image/names.h"

#include "runtime/compile/environment.h"
#include "runtime/compile/library.h"
#include "runtime/compile/macro.h"
#include "runtime/compile/standard-libraries.h"
#include "runtime/compile/state.h"
#include "runtime/image/frozen.h"
#include "runtime/value/record.h"
#include "runtime/value/symbol.h"
#include "runtime/value/table.h"

#include <stdio.h>

typedef struct {
    context *cx;
    map *names;
    bool failed;
} naming;

bool is_public_builtin(value which) {
    const value name = as_library(which)->name;
    return is_builtin_library(which) &&
           !(is_symbol_named(car(name), "foster") && is_symbol_named(car(cdr(name)), "private"));
}

value builtin_with_key(context *cx, const char *key) {
    char path[256];
    return snprintf(path, sizeof path, "%s.sld", key) < (int)sizeof path ? builtin_library(cx, path)
                                                                         : FALSE_VALUE;
}

value builtin_binding(value which, value name, bool is_private) {
    const value exports = library_exports(which);
    if (!is_true(exports)) {
        return ABSENT;
    }
    const value environment = as_library(which)->environment;
    return table_get(
        is_private && is_true(environment) ? as_environment(environment)->bindings : exports, name);
}

static bool next_named(naming *self, entry_walk *walk) {
    const bool found = !self->failed && next_entry(self->cx, walk);
    self->failed = self->failed || walk->interrupted;
    return found;
}

static void give_name(naming *self, value thing, builtin_name name, image_code code) {
    if (self->failed || builtin_name_of(self->names, thing) != NULL) {
        return;
    }
    builtin_name *kept = allocate(self->cx, sizeof name);
    if (kept != NULL) {
        *kept = name;
        kept->code = code;
    }
    self->failed = kept == NULL || !map_set(self->cx, self->names, thing, (value)kept);
}

/* Plain data is copied instead. */
static bool is_known_by_identity(value v) {
    return is_procedure(v) || is_record(v) || is_kind(v, KIND_RECORD_TYPE);
}

/* Names a binding, each promise on the way to it, and its value if that is for good. */
static void name_binding(naming *self, value binding, builtin_name name) {
    for (; is_pair(binding); binding = builtin_binding(car(binding), cdr(binding), false)) {
        give_name(self, binding, name, CODE_BUILTIN_BINDING);
    }
    if (binding != ABSENT) {
        give_name(self, binding, name, CODE_BUILTIN_BINDING);
    }
    if (is_cell(binding) && as_cell(binding)->sealed &&
        is_known_by_identity(as_cell(binding)->contents)) {
        give_name(self, as_cell(binding)->contents, name, CODE_BUILTIN_VALUE);
    }
}

static bool is_imported(value binding, value environment) {
    return is_pair(binding) || (is_cell(binding) ? as_cell(binding)->home != environment
                                                 : as_macro(binding)->scope != environment);
}

static void name_exports(naming *self, value which) {
    const value environment = as_library(which)->environment;
    give_name(self, environment, (builtin_name){.library = which, .name = FALSE_VALUE},
              CODE_BUILTIN_ENVIRONMENT);
    for (entry_walk each = walk_entries(library_exports(which)); next_named(self, &each);) {
        name_binding(self, each.item, (builtin_name){.library = which, .name = each.key});
    }
}

/* The library of primitives has no environment, and all its exports are its own. */
static void name_own(naming *self, value which, bool may_change) {
    const value environment = as_library(which)->environment;
    builtin_name name = {
        .library = which, .name = FALSE_VALUE, .is_private = true, .may_change = may_change};
    value table = library_exports(which);
    if (is_true(environment)) {
        give_name(self, environment, name, CODE_BUILTIN_ENVIRONMENT);
        table = as_environment(environment)->bindings;
    }
    for (entry_walk each = walk_entries(table); next_named(self, &each);) {
        if (is_symbol(each.key) && !is_imported(each.item, environment)) {
            name.name = each.key;
            name_binding(self, each.item, name);
        }
    }
}

static void name_public_exports(naming *self) {
    for (entry_walk each = walk_entries(state_get(self->cx, STATE_FOUND_LIBRARIES));
         next_named(self, &each);) {
        if (is_public_builtin(each.item) && is_true(library_exports(each.item))) {
            name_exports(self, each.item);
        }
    }
}

static void name_all_own(naming *self, bool may_change) {
    for (entry_walk each = walk_entries(state_get(self->cx, STATE_FOUND_LIBRARIES));
         next_named(self, &each);) {
        if (is_builtin_library(each.item) && is_true(library_exports(each.item))) {
            name_own(self, each.item, may_change);
        }
    }
}

/* `frozen` is a list of (library . name). */
static void name_frozen(naming *self, value frozen) {
    for (; is_pair(frozen); frozen = cdr(frozen)) {
        const builtin_name name = {
            .library = car(car(frozen)), .name = cdr(car(frozen)), .is_private = true};
        if (is_true(name.name)) {
            name_binding(self, builtin_binding(name.library, name.name, true), name);
        } else if (is_true(library_exports(name.library))) {
            give_name(self, as_library(name.library)->environment, name, CODE_BUILTIN_ENVIRONMENT);
        }
    }
}

/* Built-in code reaches primitives by private paths, so their public homes may not be loaded. */
static value load_standard_libraries(context *cx) {
    value loaded = NIL;
    for (const char *const *path = r7rs_small_paths; loaded != FAILED && *path != NULL; path++) {
        if (is_r7rs_home(*path)) {
            const value which = builtin_library(cx, *path);
            loaded = which != FAILED && load_library(cx, which, NOWHERE) ? cons(cx, which, loaded)
                                                                         : FAILED;
        }
    }
    return loaded;
}

/* The result is the pair of R7RS's libraries and the frozen names. */
value prepare_names(context *cx) {
    const value standard = load_standard_libraries(cx);
    value frozen = standard != FAILED ? NIL : FAILED;
    for (const frozen_name *each = frozen_names; frozen != FAILED && each->library != NULL;
         each++) {
        const value name = each->name != NULL ? intern_c(cx, each->name) : FALSE_VALUE;
        frozen = cons(cx, cons(cx, builtin_with_key(cx, each->library), name), frozen);
    }
    return cons(cx, standard, frozen);
}

bool find_lasting_names(context *cx, value prepared, map *names) {
    naming self = {cx, names, false};
    for (value rest = car(prepared); is_pair(rest); rest = cdr(rest)) {
        name_exports(&self, car(rest));
    }
    name_public_exports(&self);
    name_frozen(&self, cdr(prepared));
    name_all_own(&self, true);
    return !self.failed;
}

bool find_own_names(context *cx, map *names) {
    naming self = {cx, names, false};
    name_all_own(&self, false);
    return !self.failed;
}

/* Saves and loads top-level environments, and the libraries that users have defined. */
#include "runtime/compile/environment.h"
#include "runtime/compile/library.h"
#include "runtime/compile/macro.h"
#include "runtime/image/bindings.h"
#include "runtime/image/kinds.h"
#include "runtime/image/names.h"

/* By the number that the format gives each. */
static const environment_kind environment_sorts[] = {ENVIRONMENT_INTERACTION, ENVIRONMENT_PROGRAM,
                                                     ENVIRONMENT_LIBRARY, ENVIRONMENT_RESTRICTED,
                                                     ENVIRONMENT_CONFINED};

/* In place of a library, it marks the environment's own cell for an identifier, bound or not. */
#define OWN_CELL TRUE_VALUE

/* `import` and `define-library`, which no library has and every environment starts with. */
static bool is_top_level_syntax(const image_writer *out, value identifier, value binding) {
    return is_macro(binding) && as_macro(binding)->core != NULL &&
           as_macro(binding)->name == identifier && builtin_name_of(&out->names, binding) == NULL;
}

/* A built-in library makes its imports again, before its body is loaded. */
static bool comes_from_import(const image_writer *out, value identifier, value binding) {
    const builtin_name *name = builtin_name_of(&out->names, binding);
    return is_pair(binding) || (name != NULL && (is_cell(binding) || name->name == identifier));
}

static void save_bindings(image_writer *out, value object) {
    for (entry_walk each = walk_entries(as_environment(object)->bindings);
         next_to_save(out, &each);) {
        if (!is_top_level_syntax(out, each.key, each.item) &&
            !(out->is_boot && object == out->home && comes_from_import(out, each.key, each.item))) {
            put_binding(out, each.key, each.item);
        }
    }
    for (entry_walk each = walk_entries(as_environment(object)->cells); next_to_save(out, &each);) {
        put_all(out, (const value[]){each.key, OWN_CELL, each.item}, PARTS_PER_BINDING);
    }
}

static bool bind_all(image_reader *in, value environment, const value *parts, size_t count) {
    for (const value *each = parts; each < parts + count; each += PARTS_PER_BINDING) {
        const bool bound =
            each[1] == OWN_CELL && is_cell(each[2])
                ? table_set(in->cx, as_environment(environment)->cells, each[0], each[2])
                : environment_bind(in->cx, environment, each[0], binding_from(in, each));
        if (!bound || !safepoint(in->cx)) {
            return false;
        }
    }
    return true;
}

static bool is_home(const image_writer *out, const image_kind *kind __attribute__((unused)),
                    value object) {
    return object == out->home || object == out->program;
}

/* The home has the program's bindings too, so that they are made last. */
static void save_home(image_writer *out, value object) {
    if (object == out->home) {
        save_bindings(out, object);
        if (is_true(out->program)) {
            save_bindings(out, out->program);
        }
    }
}

static value find_home(image_reader *in, stored_object stored __attribute__((unused))) {
    return in->home;
}

static bool fill_home(image_reader *in, value object __attribute__((unused)),
                      stored_object stored) {
    return bind_all(in, in->stored_home, stored.parts, stored.count);
}

/* A sandbox's environment comes back dead, as its procedures do. */
static bool is_in_no_sandbox(const image_writer *out __attribute__((unused)),
                             const image_kind *kind __attribute__((unused)), value object) {
    return sandbox_of_home(object) == NULL;
}

static bool has_c_scope(const image_writer *out, const image_kind *kind, value object) {
    return is_in_no_sandbox(out, kind, object) && is_true(as_environment(object)->c_scope);
}

static void save_environment(image_writer *out, value object) {
    int number = 0;
    while (environment_sorts[number] != as_environment(object)->kind) {
        number++;
    }
    put_integer(out, number);
    put(out, as_environment(object)->head.name);
    if (is_true(as_environment(object)->c_scope)) {
        put(out, as_environment(object)->c_scope);
    }
    save_bindings(out, object);
}

static value make_empty_environment(image_reader *in, stored_object stored) {
    const size_t number = (size_t)fixnum_of(stored.parts[0]);
    return number < COUNT_OF(environment_sorts)
               ? make_environment(in->cx, environment_sorts[number], FALSE_VALUE)
               : damaged(in, "an environment is of an unknown sort");
}

static bool fill_environment(image_reader *in, value object, stored_object stored) {
    top_level *self = object_of(object);
    size_t used = 2;
    self->head.name = stored.parts[1];
    if (stored.kind->code == CODE_ENVIRONMENT_WITH_C) {
        self->c_scope = stored.parts[used++];
    }
    return bind_all(in, object, stored.parts + used, stored.count - used);
}

static void save_library(image_writer *out, value object) {
    const library *self = as_library(object);
    put(out, self->name);
    put(out, self->file);
    put_scope(out, self->environment);
    for (entry_walk each = walk_entries(self->exports); next_to_save(out, &each);) {
        put_binding(out, each.key, each.item);
    }
}

static bool is_loaded(const image_writer *out __attribute__((unused)),
                      const image_kind *kind __attribute__((unused)), value object) {
    return is_true(library_exports(object));
}

static value make_empty_library(image_reader *in, stored_object stored __attribute__((unused))) {
    return make_library(in->cx, NIL, FALSE_VALUE);
}

static bool fill_library(image_reader *in, value object, stored_object stored) {
    library *self = as_library(object);
    const value exports = make_table(in->cx);
    for (size_t i = 3; exports != FAILED && i < stored.count; i += PARTS_PER_BINDING) {
        if (!safepoint(in->cx) ||
            !table_set(in->cx, exports, stored.parts[i], binding_from(in, &stored.parts[i]))) {
            return false;
        }
    }
    self->name = stored.parts[0];
    self->file = stored.parts[1];
    self->environment = stored.parts[2];
    self->exports = exports;
    return exports != FAILED;
}

const image_kind environment_kinds[] = {
    {CODE_HOME, .holds = KIND_ENVIRONMENT, .accepts = is_home, .save = save_home, .shape = "(i..)",
     .make = find_home, .fill = fill_home},
    {CODE_ENVIRONMENT_WITH_C, .holds = KIND_ENVIRONMENT, .accepts = has_c_scope,
     .save = save_environment, .shape = "n.x(i..)", .makers = 1, .make = make_empty_environment,
     .fill = fill_environment},
    {CODE_ENVIRONMENT, .holds = KIND_ENVIRONMENT, .accepts = is_in_no_sandbox,
     .save = save_environment, .shape = "n.(i..)", .makers = 1, .make = make_empty_environment,
     .fill = fill_environment},
    {CODE_LIBRARY, .holds = KIND_LIBRARY, .accepts = is_loaded, .save = save_library,
     .shape = ".Tw(s..)", .make = make_empty_library, .fill = fill_library},
    {0},
};

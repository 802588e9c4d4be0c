/* Keeps the libraries that the host provides. ROOT_HOST_LIBRARIES is a table that has each of them
 * twice: under its key, and under its environment. */
#include "runtime/compile/host-library.h"

#include "runtime/compile/environment.h"
#include "runtime/compile/library.h"
#include "runtime/compile/search.h"
#include "runtime/compile/state.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/root-table.h"
#include "runtime/value/symbol.h"

static value make_host_library(context *cx, value name) {
    const value environment = make_environment(cx, ENVIRONMENT_LIBRARY, name);
    const value exports = environment != FAILED ? make_table(cx) : FAILED;
    const value made = exports != FAILED ? make_library(cx, name, FALSE_VALUE) : FAILED;
    if (made != FAILED) {
        as_library(made)->environment = environment;
        as_library(made)->exports = exports;
    }
    return made;
}

value host_library_named(context *cx, value name) {
    const value key = library_key(cx, name, NOWHERE);
    const value table = key != FAILED ? root_table(cx, ROOT_HOST_LIBRARIES) : FAILED;
    const value known = table != FAILED ? table_get(table, key) : FAILED;
    if (known != ABSENT) {
        return known;
    }
    /* The key comes last, so that a thread which finds the library can tell its variables. */
    const value made = make_host_library(cx, name);
    if (made == FAILED || !table_set(cx, table, as_library(made)->environment, made)) {
        return FAILED;
    }
    const value first = table_add(cx, table, key, made);
    if (first != made) {
        table_remove(cx, table, as_library(made)->environment);
    }
    return first;
}

value host_library_of(const context *cx, value environment) {
    const value found =
        is_environment(environment) ? root_table_get(cx, ROOT_HOST_LIBRARIES, environment) : ABSENT;
    return found != ABSENT ? found : FALSE_VALUE;
}

static bool name_is_taken(context *cx, value which, const char *by) {
    fail(cx, ERROR_GENERAL, LIST(cx, as_library(which)->name),
         "expected a library of the host's, got %s", by);
    return false;
}

#define DEFINED_IN_SCHEME "one that is defined in Scheme:"

bool check_host_library(context *cx, value which) {
    const value key = library_key(cx, as_library(which)->name, NOWHERE);
    const value file = key != FAILED ? with_suffix(cx, symbol_name(key), ".sld") : FAILED;
    const char *path = file != FAILED ? string_to_c(cx, file) : NULL;
    if (path == NULL) {
        return false;
    }
    if (find_builtin_source(path) != NULL || has_prefix(path, "foster/private/")) {
        return name_is_taken(cx, which, "the built-in");
    }
    const value loaded = loaded_user_library(cx, key);
    return !is_true(loaded) || loaded == which || name_is_taken(cx, which, DEFINED_IN_SCHEME);
}

bool check_replaceable(context *cx, value which) {
    if (is_true(host_library_of(cx, slot_get(&as_library(which)->environment)))) {
        fail(cx, ERROR_GENERAL, LIST(cx, as_library(which)->name),
             "cannot replace a library that the host provides:");
        return false;
    }
    return true;
}

value host_variable(context *cx, value which, value name) {
    return own_cell(cx, as_library(which)->environment, name);
}

/* Each step publishes what the one before it has completed, so an importer never meets an export
 * that has no value. */
bool host_library_export(context *cx, value which, value name, value contents) {
    if (!environment_define(cx, as_library(which)->environment, name, contents) ||
        !table_set(cx, library_exports(which), name, host_variable(cx, which, name))) {
        return false;
    }
    const value key = library_key(cx, as_library(which)->name, NOWHERE);
    const value first =
        key != FAILED ? table_add(cx, state_get(cx, STATE_DEFINED_LIBRARIES), key, which) : FAILED;
    return first == which || (first != FAILED && name_is_taken(cx, which, DEFINED_IN_SCHEME));
}

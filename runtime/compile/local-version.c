/* Says which built-in variables have local versions, and has a library make them. */
#include "runtime/compile/local-version.h"

#include "runtime/compile/environment.h"
#include "runtime/compile/library.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"

/* In every restricted environment. */
static const char *const closers[] = {"call-with-port", "close-input-port", "close-output-port",
                                      "close-port", NULL};

/* In a confined one. */
static const char *const evaluators[] = {"environment",
                                         "eval",
                                         "interaction-environment",
                                         "null-environment",
                                         "scheme-report-environment",
                                         NULL};
static const char *const loaders[] = {"load", NULL};
static const char *const test_evaluators[] = {"test-read-eval-string", NULL};

/* In a sandbox. */
static const char *const random_names[] = {"default-random-source", "random-integer", "random-real",
                                           NULL};
static const char *const comparator_names[] = {
    "comparator-register-default!", "default-comparator", "default-hash",      "list-comparator",
    "make-default-comparator",      "pair-comparator",    "vector-comparator", NULL};

/* The name in a built-in library, or #f. No script can make a promise or seal a cell. */
static value builtin_name(value binding) {
    if (is_pair(binding)) {
        return cdr(binding);
    }
    return is_cell(binding) && as_cell(binding)->sealed ? as_cell(binding)->name : FALSE_VALUE;
}

bool is_named_among(value name, const char *const *names) {
    while (*names != NULL && !is_symbol_named(name, *names)) {
        names++;
    }
    return *names != NULL;
}

bool is_built_in_among(value binding, const char *const *names) {
    return is_named_among(builtin_name(binding), names);
}

bool is_evaluator(value binding) {
    return is_built_in_among(binding, evaluators);
}

/* These two give the path of the library whose `local-version` makes the variable's, or NULL if it
 * has none. */
static const char *restricted_maker_of(value environment, value variable) {
    if (!is_restricted(environment)) {
        return NULL;
    }
    if (is_built_in_among(variable, closers)) {
        return "foster/private/local/ports.sld";
    }
    const bool is_confined = as_environment(environment)->kind == ENVIRONMENT_CONFINED;
    if (is_confined && (is_evaluator(variable) || is_built_in_among(variable, loaders))) {
        return "foster/private/local/eval.sld";
    }
    if (is_confined && is_built_in_among(variable, test_evaluators)) {
        return "foster/private/local/test.sld";
    }
    return NULL;
}

static const char *sandbox_maker_of(value environment, value variable) {
    if (sandbox_of_home(environment) == NULL) {
        return NULL;
    }
    if (is_built_in_among(variable, random_names)) {
        return "foster/private/local/random.sld";
    }
    return is_built_in_among(variable, comparator_names) ? "foster/private/local/comparators.sld"
                                                         : NULL;
}

static value make_version(context *cx, const char *path, value name, value environment) {
    const value which = builtin_library(cx, path);
    const value maker = force_binding(cx, cons(cx, which, intern_c(cx, "local-version")));
    const value args[] = {name, environment};
    const value contents = maker != FAILED
                               ? call_procedure(cx, as_cell(maker)->contents, args, COUNT_OF(args))
                               : FAILED;
    const value made = contents != FAILED ? make_cell(cx, name, FALSE_VALUE) : FAILED;
    if (made != FAILED) {
        as_cell(made)->contents = contents;
    }
    return made;
}

static value version_in(context *cx, value environment, value variable, const char *path) {
    const value name = as_cell(variable)->name;
    value *versions = &((top_level *)object_of(environment))->local_versions;
    for (;;) {
        const value known = slot_get(versions);
        for (value rest = known; is_pair(rest); rest = cdr(rest)) {
            if (as_cell(car(rest))->name == name) {
                return car(rest);
            }
        }
        const value longer = cons(cx, make_version(cx, path, name, environment), known);
        if (longer == FAILED) {
            return FAILED;
        }
        slot_replace(versions, known, longer);
    }
}

/* A sandbox's code uses the sandbox's own state even by way of a library's macro. */
value local_version(context *cx, value environment, value home, value variable) {
    if (variable == FAILED) {
        return FAILED;
    }
    const value owner = sandbox_of_home(home) != NULL ? home : environment;
    const char *path = sandbox_maker_of(owner, variable);
    if (path != NULL) {
        return version_in(cx, owner, variable, path);
    }
    path = restricted_maker_of(environment, variable);
    return path != NULL ? version_in(cx, environment, variable, path) : variable;
}

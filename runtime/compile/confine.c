/* Keeps a restricted environment from files and from other environments. What it may do is read
 * from its bindings, so an image needs no record of it. */
#include "runtime/compile/sandbox.h"

#include "runtime/compile/environment.h"
#include "runtime/compile/library.h"
#include "runtime/value/map.h"
#include "runtime/value/symbol.h"
#include "runtime/value/table.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"

static const char *const file_readers[] = {"call-with-input-file",   "load",
                                           "open-binary-input-file", "open-input-file",
                                           "with-input-from-file",   NULL};

/* (foster private eval) makes a confined version of each. */
static const char *const evaluators[] = {"environment", "eval", "interaction-environment",
                                         "scheme-report-environment", NULL};

/* The name under which a built-in library defines or promises the binding, whatever its importer
 * calls it; or #f. No script can make a promise or seal a cell. */
static value builtin_name(value binding) {
    if (is_pair(binding)) {
        return cdr(binding);
    }
    return is_cell(binding) && as_cell(binding)->sealed ? as_cell(binding)->name : FALSE_VALUE;
}

static bool is_among(value binding, const char *const *names) {
    while (*names != NULL && !is_symbol_named(builtin_name(binding), *names)) {
        names++;
    }
    return *names != NULL;
}

static value bindings_of(context *cx, value environment) {
    return environment != FAILED ? table_entries(cx, as_environment(environment)->bindings)
                                 : FAILED;
}

value may_read_files(context *cx, value environment) {
    if (!is_true(environment) || as_environment(environment)->kind != ENVIRONMENT_RESTRICTED) {
        return TRUE_VALUE;
    }
    value rest = bindings_of(cx, environment);
    while (is_pair(rest) && !is_among(cdr(car(rest)), file_readers)) {
        rest = safepoint(cx) ? cdr(rest) : FAILED;
    }
    return rest != FAILED ? make_boolean(is_pair(rest)) : FAILED;
}

/* A cell that holds the evaluator of that name, confined to the environment. */
static value confined_evaluator(context *cx, value name, value environment) {
    const value which = builtin_library(cx, "foster/private/eval.sld");
    const value maker = force_binding(cx, cons(cx, which, intern_c(cx, "confined")));
    const value args[] = {name, environment};
    const value procedure = maker != FAILED
                                ? call_procedure(cx, as_cell(maker)->contents, args, COUNT_OF(args))
                                : FAILED;
    const value made = procedure != FAILED ? make_cell(cx, name, FALSE_VALUE) : FAILED;
    if (made != FAILED) {
        as_cell(made)->contents = procedure;
    }
    return made;
}

static value replace_evaluators(context *cx, value environment) {
    value rest = bindings_of(cx, environment);
    for (; is_pair(rest); rest = cdr(rest)) {
        const value binding = cdr(car(rest));
        if (!safepoint(cx) ||
            (is_among(binding, evaluators) &&
             !environment_bind(cx, environment, car(car(rest)),
                               confined_evaluator(cx, builtin_name(binding), environment)))) {
            return FAILED;
        }
    }
    return rest != FAILED ? environment : FAILED;
}

value confine_evaluators(context *cx, value environment) {
    const value reads = environment != FAILED ? may_read_files(cx, environment) : FAILED;
    if (reads == FAILED) {
        return FAILED;
    }
    return is_true(reads) ? environment : replace_evaluators(cx, environment);
}

static bool gather_bindings(context *cx, value environment, map *found) {
    value rest = bindings_of(cx, environment);
    while (is_pair(rest) && map_set(cx, found, force_binding(cx, cdr(car(rest))), TRUE_VALUE) &&
           safepoint(cx)) {
        rest = cdr(rest);
    }
    return rest == NIL;
}

/* Any evaluator may stay, since its confined version gives nothing away. */
value confine_within(context *cx, value environment, value maker) {
    map allowed = {0};
    value rest = environment != FAILED && gather_bindings(cx, maker, &allowed)
                     ? bindings_of(cx, environment)
                     : FAILED;
    for (; is_pair(rest); rest = cdr(rest)) {
        const value binding = force_binding(cx, cdr(car(rest)));
        if (binding == FAILED || !safepoint(cx)) {
            return FAILED;
        }
        if (map_get(&allowed, binding) == ABSENT && !is_among(binding, evaluators)) {
            table_remove(cx, as_environment(environment)->bindings, car(car(rest)));
        }
    }
    return rest != FAILED ? replace_evaluators(cx, environment) : FAILED;
}

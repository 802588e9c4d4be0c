/* Keeps a restricted environment from files, and a confined one from other environments. */
#include "runtime/compile/confine.h"

#include "runtime/compile/import.h"
#include "runtime/compile/local-version.h"
#include "runtime/value/table.h"

static const char *const file_readers[] = {
    "call-with-input-file", "load", "open-binary-input-file", "open-file", "open-input-file",
    "with-input-from-file", NULL};

value may_read_files(context *cx, value environment) {
    if (!is_true(environment) || !is_restricted(environment)) {
        return TRUE_VALUE;
    }
    value rest = environment_bindings(cx, environment);
    while (is_pair(rest) && !is_built_in_among(cdr(car(rest)), file_readers)) {
        rest = safepoint(cx) ? cdr(rest) : FAILED;
    }
    return rest != FAILED ? make_boolean(is_pair(rest)) : FAILED;
}

static void confine(value environment) {
    ((top_level *)object_of(environment))->kind = ENVIRONMENT_CONFINED;
}

value confine_unless_it_reads(context *cx, value environment) {
    const value reads = environment != FAILED ? may_read_files(cx, environment) : FAILED;
    if (reads == FALSE_VALUE) {
        confine(environment);
    }
    return reads != FAILED ? environment : FAILED;
}

static bool gather_bindings(context *cx, value environment, map *found) {
    value rest = environment_bindings(cx, environment);
    while (is_pair(rest) && map_set(cx, found, force_binding(cx, cdr(car(rest))), TRUE_VALUE) &&
           safepoint(cx)) {
        rest = cdr(rest);
    }
    return rest == NIL;
}

/* A list of the names that `inner` binds to what `outer` lacks. Any evaluator is allowed, since its
 * local version gives nothing away; and so is what `outer` may have imported and then had give way.
 */
static value names_beyond(context *cx, value inner, value outer) {
    map allowed = {0};
    value names = NIL;
    value rest = inner != FAILED && gather_bindings(cx, outer, &allowed)
                     ? environment_bindings(cx, inner)
                     : FAILED;
    for (; is_pair(rest); rest = cdr(rest)) {
        const value binding = force_binding(cx, cdr(car(rest)));
        if (binding == FAILED || !safepoint(cx)) {
            return FAILED;
        }
        if (map_get(&allowed, binding) == ABSENT && !is_evaluator(binding) && !gives_way(binding)) {
            names = cons(cx, car(car(rest)), names);
        }
    }
    return rest != FAILED ? names : FAILED;
}

static value import_confined(context *cx, value import_sets, position where) {
    expander x = start_expander(cx, FALSE_VALUE);
    x.is_confined = true;
    x.where = where;
    return import_into_new(&x, import_sets);
}

value make_inner_environment(context *cx, value import_sets, value outer) {
    const value inner = import_confined(cx, import_sets, NOWHERE);
    value rest = names_beyond(cx, inner, outer);
    for (; is_pair(rest); rest = cdr(rest)) {
        table_remove(cx, as_environment(inner)->bindings, car(rest));
        yield_to_collector(cx);
    }
    if (rest == FAILED) {
        return FAILED;
    }
    confine(inner);
    head_of_environment(inner)->sandbox = sandbox_of_home(outer);
    return inner;
}

bool import_within(expander *x, value form, value environment) {
    context *cx = x->cx;
    const value wanted = import_confined(cx, tail(form), x->where);
    const value lacking = names_beyond(cx, wanted, environment);
    if (is_pair(lacking)) {
        syntax_error(x, head(form), "the host has not given this sandbox", car(lacking));
    }
    value rest = lacking == NIL ? environment_bindings(cx, wanted) : FAILED;
    for (; is_pair(rest); rest = cdr(rest)) {
        const value name = car(car(rest));
        const value binding =
            prevailing_binding(cx, environment, name, force_binding(cx, cdr(car(rest))));
        if (binding == FAILED || !safepoint(cx) ||
            (environment_lookup(cx, environment, name) != binding &&
             !environment_bind(cx, environment, name, binding))) {
            return false;
        }
    }
    return rest != FAILED;
}

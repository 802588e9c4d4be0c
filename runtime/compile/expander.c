/* The state of one expansion: its place in the source, its limits and its errors. */
#include "runtime/compile/expander.h"

#include "runtime/compile/state.h"
#include "runtime/text/source.h"
#include "runtime/value/parameter.h"
#include "runtime/value/recursion.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"

enum { MAX_CALL_DEPTH = 100 };

/* The source map keeps its pairs alive, so past this many a runaway macro's copies get no place. */
enum { MAX_COPIED_PLACES = 1 << 18 };

expander start_expander(context *cx, value source_map) {
    expander x = {.cx = cx,
                  .source_map = source_map,
                  .builtin_file = FALSE_VALUE,
                  .home = FALSE_VALUE,
                  .imported = NIL,
                  .where = NOWHERE};
    renew_limits(&x);
    return x;
}

void renew_limits(expander *x) {
    x->steps_left = MAX_STEPS;
    x->places_left = MAX_COPIED_PLACES;
}

bool spend(expander *x, intptr_t steps) {
    x->steps_left -= steps;
    if (UNLIKELY(x->steps_left < 0)) {
        fail_at(x->cx, x->where, ERROR_SYNTAX, NIL,
                "expansion takes more than %d steps: a macro may be expanding without end",
                MAX_STEPS);
        return false;
    }
    return safepoint(x->cx);
}

bool check_stack(expander *x) {
    if (!room_to_recurse(x->cx)) {
        fail_at(x->cx, x->where, ERROR_SYNTAX, NIL,
                "code is nested too deep for this thread's C stack, which is full after %u levels",
                x->nesting);
        return false;
    }
    return true;
}

bool descend(expander *x, value holder) {
    if (x->nesting == MAX_NESTING) {
        fail_at(x->cx, x->where, ERROR_SYNTAX, NIL,
                "code is nested more than %d deep: it may be circular, or a macro may be "
                "expanding without end",
                MAX_NESTING);
        return false;
    }
    if (!check_stack(x) || !spend(x, COST_FORM)) {
        return false;
    }
    x->nesting++;
    x->where = place_of(x, holder);
    return true;
}

void ascend(expander *x, position outer) {
    x->nesting--;
    x->where = outer;
}

value call_from_expander(expander *x, value procedure, const value *args, size_t count) {
    context *cx = x->cx;
    const value counter = state_get(cx, STATE_CALL_DEPTH);
    const intptr_t depth = fixnum_of(parameter_value(cx, counter));
    if (depth == MAX_CALL_DEPTH) {
        return fail_at(cx, x->where, ERROR_SYNTAX, NIL,
                       "transformers and libraries use eval inside one another more than %d deep: "
                       "a macro may be expanding without end",
                       MAX_CALL_DEPTH);
    }
    const value outer = cx->parameters;
    const value inner = parameter_bind(cx, outer, counter, make_fixnum(depth + 1));
    if (inner == FAILED) {
        return FAILED;
    }
    cx->parameters = inner;
    const value result = call_procedure(cx, procedure, args, count);
    cx->parameters = outer;
    if (result == FAILED) {
        place_raised(cx, x->where);
    }
    return result;
}

position place_of(const expander *x, value holder) {
    if (!is_true(x->source_map) || !is_pair(holder)) {
        return x->where;
    }
    const value code = car(holder);
    position place = is_pair(code) ? position_of_list(x->source_map, code) : NOWHERE;
    if (place.line == 0) {
        place = position_of_car(x->source_map, holder);
    }
    return place.line != 0 ? place : x->where;
}

bool copy_place(expander *x, value holder, value new_holder) {
    if (!is_true(x->source_map) || x->places_left == 0 || !is_identifier(head(holder))) {
        return true;
    }
    const position place = position_of_car(x->source_map, holder);
    if (place.line == 0) {
        return true;
    }
    x->places_left--;
    return set_position_of_car(x->cx, x->source_map, new_holder, place);
}

/* Names the keyword in the syntax error that was just stored. */
static value blame(context *cx, value who) {
    if (is_identifier(who) && is_error_of_kind(cx->condition, ERROR_SYNTAX)) {
        as_condition(cx->condition)->who = name_of(who);
    }
    return FAILED;
}

value syntax_error(expander *x, value who, const char *message, value culprit) {
    const value irritants = cons(x->cx, strip_aliases(x->cx, culprit), NIL);
    if (irritants == FAILED) {
        return FAILED;
    }
    fail_at(x->cx, x->where, ERROR_SYNTAX, irritants, "%s", message);
    return blame(x->cx, who);
}

value malformed(expander *x, value form, const char *wanted, value holder) {
    const value irritants = cons(x->cx, strip_aliases(x->cx, head(holder)), NIL);
    if (irritants == FAILED) {
        return FAILED;
    }
    fail_at(x->cx, place_of(x, holder), ERROR_SYNTAX, irritants, "expected %s, got", wanted);
    return blame(x->cx, head(form));
}

bool check_list(expander *x, value form, value holder, intptr_t minimum, intptr_t maximum,
                const char *wanted) {
    const intptr_t length = measure_list(x->cx, head(holder));
    if (length == LIST_INTERRUPTED) {
        return false;
    }
    if (length < minimum || length > maximum) {
        malformed(x, form, wanted, holder);
        return false;
    }
    return spend(x, COST_VISIT);
}

value identifier_in(expander *x, value form, value holder) {
    const value found = head(holder);
    return is_identifier(found) ? found : malformed(x, form, "an identifier", holder);
}

bool check_operands(expander *x, const core_syntax *core, value form) {
    const intptr_t count = measure_list(x->cx, tail(form));
    if (count == LIST_INTERRUPTED) {
        return false;
    }
    if (count >= core->minimum && count <= core->maximum) {
        return true;
    }
    const value irritants = cons(x->cx, strip_aliases(x->cx, form), NIL);
    if (irritants != FAILED) {
        fail_at(x->cx, x->where, ERROR_SYNTAX, irritants, "expected (%s %s), got", core->name,
                core->operands);
        blame(x->cx, head(form));
    }
    return false;
}

static marker marker_named(value identifier) {
    static const char *const names[MARKER_FAILED] = {
        [MARKER_ELSE] = "else",
        [MARKER_ARROW] = "=>",
        [MARKER_UNDERSCORE] = "_",
        [MARKER_ELLIPSIS] = "...",
        [MARKER_UNQUOTE] = "unquote",
        [MARKER_UNQUOTE_SPLICING] = "unquote-splicing",
        [MARKER_QUASIQUOTE] = "quasiquote",
    };
    for (marker each = MARKER_ELSE; each < MARKER_FAILED; each++) {
        if (is_named(identifier, names[each])) {
            return each;
        }
    }
    return MARKER_NONE;
}

marker marker_of(expander *x, value datum, value scope) {
    if (!is_identifier(datum)) {
        return MARKER_NONE;
    }
    const value binding = resolve(x->cx, datum, scope).binding;
    if (binding == FAILED) {
        return MARKER_FAILED;
    }
    if (binding == ABSENT) {
        return marker_named(datum);
    }
    const core_syntax *core = is_macro(binding) ? as_macro(binding)->core : NULL;
    return core != NULL ? core->marker : MARKER_NONE;
}

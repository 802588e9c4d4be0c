/* Finds a closure's free variables, from what lowering noted. A place is (variable . index), with
 * #f for a variable that has no slot. */
#include "runtime/code/captured-variables.h"

#include "runtime/code/analyse-variables.h"
#include "runtime/value/vector.h"

/* A boxed variable stands for itself. */
bool note_settled(context *cx, const map *variables, map *settled) {
    for (size_t i = 0; i < variables->capacity; i++) {
        const map_entry *entry = &variables->entries[i];
        const variable_facts *facts = (const variable_facts *)entry->item;
        if (!safepoint(cx) ||
            (facts != NULL && (facts->boxed || facts->constant != ABSENT) &&
             !map_set(cx, settled, entry->key, facts->boxed ? entry->key : facts->constant))) {
            return false;
        }
    }
    return true;
}

value places_of_variables(context *cx, const code *body, value variables) {
    map indexes = {0};
    for (size_t i = 0; i < vector_length(body->captured); i++) {
        if (!safepoint(cx) ||
            !map_set(cx, &indexes, vector_ref(body->captured, i), make_fixnum((intptr_t)i))) {
            return FAILED;
        }
    }
    value places = variables != FAILED ? NIL : FAILED;
    for (; is_pair(variables); variables = cdr(variables)) {
        const value index = map_get(&indexes, car(variables));
        places = cons(cx, cons(cx, car(variables), index != ABSENT ? index : FALSE_VALUE), places);
    }
    return places;
}

captured_variable read_captured(value procedure, value place) {
    const closure *self = as_closure(procedure);
    const value variable = car(place);
    const value settled = map_get(self->code->settled, variable);
    if (is_true(cdr(place))) {
        return (captured_variable){variable, self->free[fixnum_of(cdr(place))],
                                   settled == variable};
    }
    if (variable == self->code->self) {
        return (captured_variable){variable, procedure, false};
    }
    return (captured_variable){variable, settled != variable ? settled : ABSENT, false};
}

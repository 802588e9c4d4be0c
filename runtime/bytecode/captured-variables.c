/* Reads a closure's free variables, from its slots and from what lowering recorded in its code. */
#include "runtime/bytecode/captured-variables.h"

#include "runtime/bytecode/analyse-variables.h"
#include "runtime/value/vector.h"

bool record_boxed_or_constant(context *cx, const map *variables, map *boxed_or_constant) {
    for (size_t i = 0; i < variables->capacity; i++) {
        const map_entry *entry = &variables->entries[i];
        const variable_facts *facts = (const variable_facts *)entry->item;
        if (!safepoint(cx) || (facts != NULL && (facts->boxed || facts->constant != ABSENT) &&
                               !map_set(cx, boxed_or_constant, entry->key,
                                        facts->boxed ? entry->key : facts->constant))) {
            return false;
        }
    }
    return true;
}

value closure_slots_of(context *cx, const code *body, value variables) {
    map indexes = {0};
    for (size_t i = 0; i < vector_length(body->captured); i++) {
        if (!safepoint(cx) ||
            !map_set(cx, &indexes, vector_ref(body->captured, i), make_fixnum((intptr_t)i))) {
            return FAILED;
        }
    }
    value slots = variables != FAILED ? NIL : FAILED;
    for (; is_pair(variables); variables = cdr(variables)) {
        const value index = map_get(&indexes, car(variables));
        slots = cons(cx, cons(cx, car(variables), index != ABSENT ? index : FALSE_VALUE), slots);
    }
    return slots;
}

captured_variable read_captured(value procedure, value slot) {
    const closure *self = as_closure(procedure);
    const value variable = car(slot);
    const value recorded = map_get(self->code->boxed_or_constant, variable);
    if (is_true(cdr(slot))) {
        return (captured_variable){variable, self->free[fixnum_of(cdr(slot))],
                                   recorded == variable};
    }
    if (variable == self->code->self) {
        return (captured_variable){variable, procedure, false};
    }
    return (captured_variable){variable, recorded != variable ? recorded : ABSENT, false};
}

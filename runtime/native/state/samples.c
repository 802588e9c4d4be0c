/* Keeps alive the heap values that the compiler and its machine code refer to. */
#include "runtime/native/state/samples.h"

#include "runtime/native/exit/versions.h"
#include "runtime/value/flonum.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/vector.h"

bool may_guess(const compiler *c) {
    return c->version < LAST_VERSION;
}

value sample_of(const compiler *c, value seen) {
    sample_roots *roots = c->samples;
    if (!is_procedure(seen) && !is_pair(seen) && !is_kind(seen, KIND_C_TYPE)) {
        return NULL;
    }
    for (size_t i = 0; i < roots->count; i++) {
        if (roots->items[i] == seen) {
            return seen;
        }
    }
    return roots->count < MOST_SAMPLES ? roots->items[roots->count++] = seen : NULL;
}

enum { MOST_HELD = 2048 /* nodes, pairs and elements */, DEEPEST_HELD = 48 };

static size_t length_of_sequence(value v) {
    return is_vector(v)   ? vector_length(v)
           : is_string(v) ? as_string(v)->length
                          : as_bytevector(v)->length;
}

static bool is_little(value v, int depth, intptr_t *room) {
    for (; is_pair(v); v = cdr(v)) {
        if (--*room < 0 || depth == 0 || !is_little(car(v), depth - 1, room)) {
            return false;
        }
    }
    const bool is_node = is_kind(v, KIND_NODE);
    if (!is_node && !is_vector(v) && !is_string(v) && !is_bytevector(v)) {
        return !is_heap_value(v) || is_flonum(v) || is_kind(v, KIND_SYMBOL) ||
               is_kind(v, KIND_CELL) || is_kind(v, KIND_ENVIRONMENT) || is_kind(v, KIND_PRIMITIVE);
    }
    const size_t count = is_node ? as_node(v)->count : length_of_sequence(v);
    *room -= is_node ? 1 : (intptr_t)count;
    const value *parts = is_node ? as_node(v)->parts : is_vector(v) ? as_vector(v)->items : NULL;
    for (size_t i = 0; parts != NULL && i < count; i++) {
        if (*room < 0 || depth == 0 || !is_little(slot_get(&parts[i]), depth - 1, room)) {
            return false;
        }
    }
    return *room >= 0;
}

bool holds_little(const code *body) {
    intptr_t room = MOST_HELD;
    return is_little(body->source, DEEPEST_HELD, &room);
}

void keep_with_code(compiler *c, value item) {
    for (const kept_value *each = c->kept; each != NULL; each = each->next) {
        if (each->item == item) {
            return;
        }
    }
    if (item != object_value(c->owner)) {
        kept_value *added = take_memory(c, sizeof(kept_value));
        *added = (kept_value){item, c->kept};
        c->kept = added;
    }
}

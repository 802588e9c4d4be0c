/* Makes parameters, binds them, and reads and sets their bindings.
 *
 * The bindings in force are a persistent digital search tree with one node for each parameter that
 * is bound, however often. So a lookup takes time in the logarithm of how many are. */
#include "runtime/value/parameter.h"

#include "runtime/value/mix.h"
#include "runtime/value/pair.h"
#include "runtime/value/table.h"
#include "runtime/value/vector.h"

/* A node is a vector, and the empty tree is (). A binding is a pair (parameter . value), which all
 * the copies of its node share, so that it can be set. */
enum { NODE_BINDING, NODE_CHILDREN, NODE_LENGTH = NODE_CHILDREN + 2 };

/* In a sandbox, this is bound to the sandbox, as if it were a parameter. */
#define SANDBOX_KEY TRUE_VALUE

value make_parameter(context *cx, value initial, value converter) {
    parameter *made =
        initial == FAILED ? NULL : allocate_object(cx, KIND_PARAMETER, sizeof(parameter));
    if (made != NULL) {
        made->global = initial;
        made->converter = converter;
        made->in_sandbox = ABSENT;
    }
    return object_value(made);
}

/* The way to a parameter's node, a bit for each level, from the top. No two parameters share one,
 * since the multiplier is odd. */
static uint64_t path_of(value which) {
    return (uint64_t)bits_of(which) * MIX_MULTIPLIER;
}

static size_t next_child(uint64_t path) {
    return NODE_CHILDREN + (size_t)(path >> 63);
}

/* #f if there is none. */
static value find_binding(const context *cx, value which) {
    uint64_t path = path_of(which);
    for (value at = cx->parameters; at != NIL; at = vector_ref(at, next_child(path)), path <<= 1) {
        if (car(vector_ref(at, NODE_BINDING)) == which) {
            return vector_ref(at, NODE_BINDING);
        }
    }
    return FALSE_VALUE;
}

/* NULL outside a sandbox. */
static sandbox *sandbox_in_force(const context *cx) {
    const value binding = find_binding(cx, SANDBOX_KEY);
    return is_true(binding) ? object_of(cdr(binding)) : NULL;
}

/* ABSENT unless this runs in a sandbox that has a value of its own. */
static value sandbox_value(const context *cx, value which) {
    const sandbox *box = sandbox_in_force(cx);
    if (box == NULL) {
        return ABSENT;
    }
    const value values = slot_get(&box->parameter_values);
    const value set = is_true(values) ? table_get(values, which) : ABSENT;
    return set != ABSENT ? set : as_parameter(which)->in_sandbox;
}

value parameter_value(const context *cx, value which) {
    const value binding = find_binding(cx, which);
    if (is_true(binding)) {
        return cdr(binding);
    }
    const parameter *self = as_parameter(which);
    const value own = UNLIKELY(self->may_differ_in_sandbox) ? sandbox_value(cx, which) : ABSENT;
    return own != ABSENT ? own : slot_get(&self->global);
}

static bool set_in_sandbox(context *cx, sandbox *box, value which, value contents) {
    value values = slot_get(&box->parameter_values);
    if (!is_true(values)) {
        values = make_weak_table(cx, WEAK_KEYS);
        if (values == FAILED) {
            return false;
        }
        if (!slot_replace(&box->parameter_values, FALSE_VALUE, values)) {
            return set_in_sandbox(cx, box, which, contents);
        }
    }
    as_parameter(which)->may_differ_in_sandbox = true;
    return table_set(cx, values, which, contents);
}

bool parameter_set(context *cx, value which, value contents) {
    const value binding = find_binding(cx, which);
    if (is_true(binding)) {
        set_cdr(binding, contents);
        return true;
    }
    sandbox *box = sandbox_in_force(cx);
    if (box != NULL) {
        return set_in_sandbox(cx, box, which, contents);
    }
    slot_set(&as_parameter(which)->global, contents);
    return true;
}

/* Copies the nodes on the way, and shares the rest. */
value parameter_bind(context *cx, value bindings, value which, value contents) {
    const value binding = bindings != FAILED ? cons(cx, which, contents) : FAILED;
    if (binding == FAILED) {
        return FAILED;
    }
    value root = NIL;
    value *place = &root;
    for (uint64_t path = path_of(which);; path <<= 1) {
        vector *copy = allocate_object(cx, KIND_VECTOR, sizeof *copy + NODE_LENGTH * sizeof(value));
        if (copy == NULL) {
            return FAILED;
        }
        copy->length = NODE_LENGTH;
        for (size_t i = 0; i < NODE_LENGTH; i++) {
            copy->items[i] = bindings != NIL ? vector_ref(bindings, i) : NIL;
        }
        *place = object_value(copy);
        if (bindings == NIL || car(copy->items[NODE_BINDING]) == which) {
            copy->items[NODE_BINDING] = binding;
            return root;
        }
        place = &copy->items[next_child(path)];
        bindings = *place;
    }
}

value sandbox_bindings(context *cx, const sandbox *box) {
    return parameter_bind(cx, NIL, SANDBOX_KEY, object_value(box));
}

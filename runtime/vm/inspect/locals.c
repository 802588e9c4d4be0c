/* Finds the values of a frame's variables, from its code's variable notes and its live
 * registers. */
#include "runtime/vm/inspect/locals.h"

#include "runtime/bytecode/variable-notes.h"
#include "runtime/value/pair.h"
#include "runtime/value/vector.h"

typedef struct {
    const frame *at;
    frame_liveness liveness;
    const site *site;
    inlining_number shown;
} stopped_frame;

/* The next four functions give ABSENT for a value that is unavailable. */

static value register_value(const stopped_frame *self, size_t index) {
    return index < self->at->size && is_live_register(&self->liveness, (uint32_t)index)
               ? self->at->fp[index]
               : ABSENT;
}

static value captured_value(const stopped_frame *self, intptr_t place) {
    if (place >= 0) {
        return register_value(self, (size_t)place);
    }
    const value running = register_value(self, SLOT_PROCEDURE);
    return is_closure(running) ? slot_get(&as_closure(running)->free[~place]) : ABSENT;
}

/* A variable is dead after its last use. But if that use is as an argument of the primitive that
 * the frame has stopped in, such as `error`, its value is still in the call's window. */
static value operand_value(const stopped_frame *self, value variable) {
    const uint32_t window =
        primitive_window_register(&self->liveness.body->units[self->site->offset]);
    const node *call = self->site->source;
    if (self->at->waiting || call->type != NODE_CALL || window == NO_REGISTER) {
        return ABSENT;
    }
    for (uint32_t i = 1; i < call->count; i++) {
        const node *operand = as_node(call->parts[i]);
        if (operand->type == NODE_LOCAL && operand->parts[0] == variable) {
            return register_value(self, window + i);
        }
    }
    return ABSENT;
}

static value noted_value(const stopped_frame *self, const value *note) {
    if (fixnum_of(note[NOTE_STORAGE]) == STORED_NOWHERE) {
        return note[NOTE_PLACE];
    }
    const value stored = captured_value(self, fixnum_of(note[NOTE_PLACE]));
    if (stored == ABSENT) {
        return operand_value(self, note[NOTE_VARIABLE]);
    }
    return fixnum_of(note[NOTE_STORAGE]) == STORED_IN_BOX ? car(stored) : stored;
}

static bool is_free(const value *note) {
    return fixnum_of(note[NOTE_STORAGE]) != STORED_NOWHERE && fixnum_of(note[NOTE_PLACE]) < 0;
}

/* Past DEEPEST_SEARCH the answer is yes. */
static bool mentions(context *cx, const node *tree, value variable, size_t depth) {
    enum { DEEPEST_SEARCH = 128 };
    yield_to_collector(cx);
    for (uint32_t i = 0; tree->type != NODE_CONSTANT && i < tree->count; i++) {
        const value part = tree->parts[i];
        if (part == variable || depth == DEEPEST_SEARCH ||
            (is_kind(part, KIND_NODE) && mentions(cx, as_node(part), variable, depth + 1))) {
            return true;
        }
    }
    return false;
}

/* An inlined procedure has its own variables, and those of its callers that it would have captured.
 * A closure may have captured others only for what is inlined in it. */
static bool belongs_to_frame(context *cx, const stopped_frame *self, const value *note) {
    const code *body = self->liveness.body;
    const intptr_t owner = fixnum_of(note[NOTE_OWNER]);
    if (body->inlinings == NULL || (owner == self->shown && !is_free(note))) {
        return true;
    }
    return owner <= self->shown &&
           mentions(cx, lambda_of(body, self->shown), note[NOTE_VARIABLE], 0);
}

static value add_variables(context *cx, const stopped_frame *self, bool free, value found) {
    const value notes = self->liveness.body->variables;
    const intptr_t offset = (intptr_t)self->site->offset;
    for (size_t i = 0; is_true(notes) && i < vector_length(notes); i += NOTE_SIZE) {
        const value *note = &as_vector(notes)->items[i];
        if (is_free(note) == free && fixnum_of(note[NOTE_START]) <= offset &&
            offset < fixnum_of(note[NOTE_END]) && belongs_to_frame(cx, self, note)) {
            const value contents = noted_value(self, note);
            const value rest = contents != ABSENT ? cons(cx, contents, NIL) : NIL;
            found = cons(cx, cons(cx, note[NOTE_VARIABLE], rest), found);
        }
    }
    return found;
}

value frame_variables(context *cx, const frame *which, inlining_number shown) {
    const frame_liveness liveness = liveness_of(which);
    if (liveness.body == NULL) {
        return NIL; /* a launch frame */
    }
    const stopped_frame here = {which, liveness, site_at(liveness.body, instruction_of(which)),
                                shown};
    return add_variables(cx, &here, false, add_variables(cx, &here, true, NIL));
}

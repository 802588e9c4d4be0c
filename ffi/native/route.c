/* Resolves a path against a C type, and emits the address arithmetic and the checks. */
#include "ffi/native/route.h"

#include "ffi/types/member.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/samples.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/symbol.h"

/* ---- Planning ---- */

/* The offsets of a whole route then fit an instruction. */
static bool has_small_size(const c_type *type) {
    return c_size(type) != 0 && c_size(type) <= INT32_MAX / (LONGEST_ROUTE + 1);
}

static void plan_to_follow(route *way, route_step *step) {
    step->follows = way->is_followed = true;
    way->is_in_array = false;
    way->is_const = way->type->to_const;
    way->type = c_pointee(way->type);
}

static bool plan_member(route *way, route_step *step, value name) {
    c_member member;
    if (way->type->form == C_POINTER) {
        plan_to_follow(way, step);
    }
    if (!has_small_size(way->type) || !c_has_member(way->type, name, &member)) {
        return false;
    }
    step->offset = member.offset;
    way->type = member.type;
    return true;
}

/* An index just after the pointer indexes that pointer. */
static bool plan_element(route *way, route_step *step, slot_index index) {
    const bool is_first = step == way->steps;
    step->index = index;
    step->length = C_OPEN_LENGTH;
    if (!is_first && way->type->form == C_POINTER) {
        plan_to_follow(way, step);
    } else if (!is_first) {
        if (way->type->form != C_ARRAY || (c_is_open_array(way->type) && way->is_in_array)) {
            return false;
        }
        step->length = way->type->length;
        way->is_in_array = way->is_in_array || !c_is_open_array(way->type);
        way->type = way->type->target;
    }
    step->stride = c_size(way->type);
    return has_small_size(way->type);
}

/* A step that is not a constant symbol is taken for an index. */
bool plan_route(const compiler *c, const operation *call, uint32_t length,
                const c_type *pointer_type, route *out) {
    *out = (route){.pointer = argument_slot(call, 0),
                   .pointer_type = pointer_type,
                   .count = length - 1,
                   .type = c_pointee(pointer_type),
                   .is_const = pointer_type->to_const};
    bool is_valid = out->count <= LONGEST_ROUTE && has_small_size(out->type);
    for (uint32_t i = 0; is_valid && i < out->count; i++) {
        const slot_index slot = argument_slot(call, i + 1);
        const slot_state *given = slot_at(c, slot);
        is_valid = given->is_constant && is_symbol(given->sample)
                       ? plan_member(out, &out->steps[i], given->sample)
                       : plan_element(out, &out->steps[i], slot);
    }
    return is_valid;
}

/* ---- Emitting ---- */

enum { SMALLEST_PAGE = 4096 };

typedef struct {
    machine_register address;
    bool is_first_element;
    int32_t offset;           /* that is yet to be added to it */
    machine_register bounded; /* has the pointer whose bounds apply, unless NO_MACHINE_REGISTER */
} cursor;

/* The register for the cursor's next address. The first element's stays as it is, for later routes.
 */
static machine_register next_address(compiler *c, const cursor *at) {
    return at->is_first_element ? fresh_general(c) : at->address;
}

/* Checks a whole element, so that no member of it needs a check of its own. The size is taken from
 * the high end, since adding it to a wild address might wrap around. */
static void check_bounds(compiler *c, cursor *at, size_t size) {
    listing *out = &c->out;
    if (at->bounded == NO_MACHINE_REGISTER) {
        return;
    }
    const machine_label miss = exit_label(c, EXIT_MISS);
    emit_binary(out, MACHINE_ADD, at->address, at->address, immediate(at->offset));
    at->offset = 0;
    emit_branch_on_field(out, MEMBER_AT(at->bounded, TAG_OBJECT, c_pointer, extent.low), IS_ABOVE,
                         in_register(at->address), miss);
    emit_load(out, TEMPORARY, MEMBER_AT(at->bounded, TAG_OBJECT, c_pointer, extent.high));
    if (size > SMALLEST_PAGE) { /* no memory ends within the first page */
        emit_branch(out, TEMPORARY, IS_BELOW, immediate((int64_t)size), miss);
    }
    emit_binary(out, MACHINE_SUBTRACT, TEMPORARY, TEMPORARY, immediate((int64_t)size));
    emit_branch(out, at->address, IS_ABOVE, in_register(TEMPORARY), miss);
}

/* Emits sum = address + index * stride. A tagged index is already a multiple of the fixnum's unit.
 * `overflow` is NULL if the index is known to be small. */
static void add_scaled(listing *out, machine_register sum, machine_register address,
                       machine_register index, size_t stride, const machine_label *overflow) {
    const size_t unit_size = bits_of(make_fixnum(1));
    const size_t factor = stride % unit_size == 0 ? stride / unit_size : stride;
    if (factor == stride) {
        emit_binary(out, MACHINE_SHIFT_SIGNED, TEMPORARY, index, immediate(FIXNUM_SHIFT));
        index = TEMPORARY;
    }
    if (factor != 1 && overflow != NULL) {
        emit_checked(out, MACHINE_CHECKED_MULTIPLY, TEMPORARY, index, immediate((int64_t)factor),
                     *overflow);
    } else if (factor != 1) {
        emit_binary(out, MACHINE_MULTIPLY, TEMPORARY, index, immediate((int64_t)factor));
    }
    emit_binary(out, MACHINE_ADD, sum, address, in_register(factor != 1 ? TEMPORARY : index));
}

static void add_index(compiler *c, cursor *at, const route_step *step) {
    const machine_register sum = next_address(c, at);
    const machine_register index = require_general(c, step->index, of_type(TYPE_FIXNUM), EXIT_MISS);
    const machine_label miss = exit_label(c, EXIT_MISS);
    const bool has_length = step->length != C_OPEN_LENGTH;
    if (has_length) {
        emit_branch(&c->out, index, IS_NOT_BELOW,
                    immediate_word(make_fixnum((intptr_t)step->length)), miss);
    }
    add_scaled(&c->out, sum, at->address, index, step->stride, has_length ? NULL : &miss);
    at->address = sum;
    at->is_first_element = false;
}

static void emit_step(compiler *c, cursor *at, const route_step *step) {
    if (step->follows) {
        const machine_register target = next_address(c, at);
        emit_load(&c->out, target, word_at(at->address, at->offset));
        emit_branch(&c->out, target, IS_EQUAL, immediate(0), exit_label(c, EXIT_MISS));
        *at = (cursor){.address = target, .bounded = NO_MACHINE_REGISTER};
    }
    at->offset += (int32_t)step->offset;
    if (step->stride != 0) {
        add_index(c, at, step);
    }
    if (step->stride != 0 && step->length == C_OPEN_LENGTH) {
        check_bounds(c, at, step->stride);
    }
}

/* Moves the cursor from the pointer's own address to the first element of the route, and checks it.
 * An index below the pointer's safe count needs no more; the whole check is out of line. */
static void move_to_element(compiler *c, cursor *at, const route_step *indexing, size_t size) {
    listing *out = &c->out;
    const machine_operand index =
        indexing != NULL
            ? in_register(require_general(c, indexing->index, of_type(TYPE_FIXNUM), EXIT_MISS))
            : immediate(0);
    const machine_label in_full = new_label(out);
    const machine_label done = new_label(out);
    fragment *before = out->current;
    if (at->bounded != NO_MACHINE_REGISTER) {
        emit_branch_on_field(out, MEMBER_AT(at->bounded, TAG_OBJECT, c_pointer, safe_count),
                             IS_NOT_ABOVE, index, in_full);
        if (indexing != NULL) {
            add_scaled(out, at->address, at->address, index.general, size, NULL);
        }
        begin_labelled(out, SECTION_COLD, in_full);
    }
    if (indexing != NULL) {
        add_index(c, at, indexing);
    }
    check_bounds(c, at, size);
    emit_jump(out, done);
    out->current = before;
    emit_label(out, done);
}

/* `indexing` is the step that indexes the pointer, or NULL. One element is often reached several
 * times in a row, but is found and checked only once. */
static cursor reach_first_element(compiler *c, const route *way, const route_step *indexing) {
    const slot_state *pointer = slot_at(c, way->pointer);
    const checked_element *latest = &c->state->element;
    const uint32_t index = indexing != NULL ? slot_at(c, indexing->index)->identity : 0;
    const machine_register tagged =
        is_unboxed_pointer(pointer) ? NO_MACHINE_REGISTER : general_of(c, way->pointer);
    cursor at = {.bounded = way->checks_bounds ? tagged : NO_MACHINE_REGISTER};
    if (latest->pointer == pointer->identity && latest->index == index) {
        pin_general(c, at.address = latest->address);
    } else {
        c->state->element.pointer = 0;
        at.address = fresh_general(c);
        if (tagged == NO_MACHINE_REGISTER) {
            emit_unary(&c->out, MACHINE_FLOAT_TO_BITS, at.address, floating_of(c, way->pointer));
        } else {
            emit_load(&c->out, at.address, MEMBER_AT(tagged, TAG_OBJECT, c_pointer, address));
        }
        move_to_element(c, &at, indexing, c_size(c_pointee(way->pointer_type)));
        c->state->element =
            (checked_element){way->checks_bounds ? pointer->identity : 0, index, at.address};
    }
    at.is_first_element = true;
    return at;
}

machine_place emit_route(compiler *c, const route *way) {
    const route_step *step = way->steps;
    const route_step *indexing = way->count > 0 && step->stride != 0 ? step++ : NULL;
    keep_with_code(c, object_value(way->pointer_type));
    require(c, way->pointer, of_shape(TYPE_C_POINTER, object_value(way->pointer_type)), EXIT_MISS);
    cursor at = reach_first_element(c, way, indexing);
    for (; step < way->steps + way->count; step++) {
        emit_step(c, &at, step);
    }
    return field_at(at.address, at.offset, c_is_aggregate(way->type) ? 0 : way->type->size);
}

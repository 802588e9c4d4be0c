/* Boxes and unboxes inline, with a detour for the rare cases. */
#include "runtime/native/state/boxing.h"

#include "runtime/native/state/exits.h"
#include "runtime/value/c-pointer.h"
#include "runtime/value/flonum.h"
#include "runtime/value/label.h"

/* ---- Flonums ---- */

enum { FLONUM_ROTATION = 4 }; /* see encode_flonum */

static void box_flonum(compiler *c, machine_register to, machine_register from) {
    listing *out = &c->out;
    const machine_label done = new_label(out);
    emit_unary(out, MACHINE_FLOAT_TO_BITS, to, from);
    emit_binary(out, MACHINE_ADD, to, to, immediate((int64_t)FLONUM_BIAS));
    emit_binary(out, MACHINE_ROTATE_LEFT, to, to, immediate(FLONUM_ROTATION));
    const exit_record request = {.handler = box_in_detour, .result = to, .number = from};
    emit_branch_on_tag(out, to, NUMBER_TAG_MASK, IS_UNEQUAL, TAG_FLONUM,
                       detour_label(c, &request, done));
    emit_label(out, done);
}

void emit_unboxing(compiler *c, machine_register to, machine_register from,
                   const machine_label *otherwise) {
    listing *out = &c->out;
    const machine_label boxed = new_label(out);
    const machine_label has_bits = new_label(out);
    emit_branch_on_tag(out, from, NUMBER_TAG_MASK, IS_UNEQUAL, TAG_FLONUM, boxed);
    emit_binary(out, MACHINE_ROTATE_LEFT, TEMPORARY, from, immediate(64 - FLONUM_ROTATION));
    emit_binary(out, MACHINE_SUBTRACT, TEMPORARY, TEMPORARY, immediate((int64_t)FLONUM_BIAS));
    emit_label(out, has_bits);
    emit_unary(out, MACHINE_FLOAT_FROM_BITS, to, TEMPORARY);

    fragment *before = begin_labelled(out, SECTION_COLD, boxed);
    if (otherwise != NULL) {
        emit_branch_on_tag(out, from, TAG_MASK, IS_UNEQUAL, TAG_OBJECT, *otherwise);
        emit_branch_on_kind(out, from, IS_UNEQUAL, KIND_FLONUM, *otherwise);
    }
    emit_load(out, TEMPORARY, MEMBER_AT(from, TAG_OBJECT, boxed_flonum, number));
    emit_jump(out, has_bits);
    out->current = before;
}

/* ---- Pointers ---- */

void emit_pointer_head(listing *out, machine_register object, value type) {
    emit_store(out, MEMBER_AT(object, 0, c_pointer, header),
               immediate((int64_t)header_for(KIND_C_DATA)));
    emit_store(out, MEMBER_AT(object, 0, c_pointer, label), immediate_word(label_of(type)));
    emit_store(out, MEMBER_AT(object, 0, c_pointer, type), immediate_word(object_of(type)));
}

void branch_if_marking(listing *out, machine_label marking) {
    emit_move(out, TEMPORARY, immediate_word(&heap_barrier));
    emit_branch_on_field(out, MEMBER_AT(TEMPORARY, 0, foster_barrier, phase), IS_UNEQUAL,
                         immediate(0), marking);
}

/* The address must be logged during a collection, which the detour does. No general register but
 * `to` is free, so the batch's link goes through the floating-point TEMPORARY. The new object is
 * zeroed, which is the rest of an unknown extent. */
static void box_pointer(compiler *c, machine_register to, const slot_state *from) {
    listing *out = &c->out;
    const machine_place batch = batch_for(sizeof(c_pointer));
    const machine_label done = new_label(out);
    const exit_record request = {
        .handler = box_pointer_in_detour, .result = to, .number = from->floating};
    const machine_label slowly = detour_label(c, &request, done);
    branch_if_marking(out, slowly);
    emit_load(out, to, batch);
    emit_branch(out, to, IS_EQUAL, immediate(0), slowly);
    emit_access(out, MACHINE_FLOAT_LOAD, TEMPORARY, word_at(to, 0));
    emit_access(out, MACHINE_FLOAT_STORE, TEMPORARY, batch);
    emit_pointer_head(out, to, from->known.shape);
    emit_access(out, MACHINE_FLOAT_STORE, from->floating, MEMBER_AT(to, 0, c_pointer, address));
    emit_store(out, MEMBER_AT(to, 0, c_pointer, extent.high), immediate_word(UNKNOWN_EXTENT.high));
    emit_store(out, MEMBER_AT(to, 0, c_pointer, safe_count), immediate_word(UNBOUNDED_COUNT));
    emit_binary(out, MACHINE_ADD, to, to, immediate(TAG_OBJECT));
    emit_label(out, done);
}

static uint32_t identity_at(const frame_state *state, slot_index slot) {
    return slot < state->size ? state->slots[slot].identity : 0;
}

bool is_same_unboxed_pointer(const frame_state *a, const frame_state *b, slot_index slot) {
    const uint32_t identity = identity_at(a, slot);
    if (identity == 0 || identity_at(b, slot) != identity || !is_unboxed_pointer(&a->slots[slot]) ||
        !is_unboxed_pointer(&b->slots[slot])) {
        return false;
    }
    for (slot_index i = 0; i < a->size || i < b->size; i++) {
        if ((identity_at(a, i) == identity) != (identity_at(b, i) == identity)) {
            return false;
        }
    }
    return true;
}

/* ---- Either ---- */

void emit_boxing(compiler *c, machine_register to, const slot_state *from) {
    if (is_unboxed_pointer(from)) {
        box_pointer(c, to, from);
    } else {
        box_flonum(c, to, from->floating);
    }
}

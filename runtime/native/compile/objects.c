/* Inline allocation from the thread's batches, and the inline write barrier. */
#include "runtime/native/compile/objects.h"

#include "runtime/native/state/boxing.h"
#include "runtime/native/state/exits.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/pair.h"

machine_register emit_allocation(compiler *c, size_t size) {
    listing *out = &c->out;
    const machine_register object = fresh_general(c);
    const exit_record request = {
        .handler = allocate_in_detour, .size = (uint32_t)size, .result = object};
    if (size > (size_t)(FOSTER_BATCH_CLASSES - 1) * FOSTER_GRANULE) {
        emit_detour(c, &request);
        return object;
    }
    const machine_place batch = batch_for(size);
    const machine_label done = new_label(out);
    emit_load(out, object, batch);
    emit_branch(out, object, IS_EQUAL, immediate(0), detour_label(c, &request, done));
    emit_load(out, TEMPORARY, word_at(object, 0));
    emit_store(out, batch, in_register(TEMPORARY));
    emit_label(out, done);
    return object;
}

void define_object(compiler *c, slot_index slot, machine_register object, unsigned tag,
                   knowledge known) {
    emit_binary(&c->out, MACHINE_ADD, object, object, immediate(tag));
    define_general(c, slot, object, known);
}

/* While the next pair is allocated, only a register has the list so far. The collector finds it
 * among the detour's saved registers. */
void emit_list(compiler *c, slot_index result, slot_index first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ensure_tagged(c, first + i);
    }
    machine_operand rest = immediate_word(NIL);
    for (uint32_t i = count; i-- > 0;) {
        c->pinned_general = i + 1 < count ? UINT32_C(1) << rest.general : 0;
        const machine_register made = emit_allocation(c, sizeof(pair));
        copy_slot_to(c, first + i, MEMBER_AT(made, 0, pair, car));
        emit_store(&c->out, MEMBER_AT(made, 0, pair, cdr), rest);
        emit_binary(&c->out, MACHINE_ADD, made, made, immediate(TAG_PAIR));
        rest = in_register(made);
    }
    if (count == 0) {
        define_constant(c, result, NIL);
    } else {
        define_general(c, result, rest.general, of_type(TYPE_PAIR));
    }
}

void emit_slot_set(compiler *c, machine_place place, machine_register contents) {
    listing *out = &c->out;
    const machine_label marking = new_label(out);
    const machine_label logged = new_label(out);
    branch_if_marking(out, marking);
    emit_label(out, logged);
    emit_access(out, MACHINE_STORE_RELEASE, contents, place);

    fragment *before = begin_labelled(out, SECTION_COLD, marking);
    emit_load(out, TEMPORARY, place);
    emit_branch_on_tag(out, TEMPORARY, 1, IS_EQUAL, 0, logged);
    emit_branch_on_tag(out, TEMPORARY, TAG_MASK, IS_EQUAL, TAG_IMMEDIATE, logged);
    emit_at_label(out, MACHINE_DETOUR, c->log_data);
    emit_jump(out, logged);
    out->current = before;
}

void define_loaded(compiler *c, slot_index slot, machine_place place) {
    const machine_register result = result_general(c, slot);
    emit_load(&c->out, result, place);
    define_general(c, slot, result, of_type(TYPE_UNKNOWN));
}

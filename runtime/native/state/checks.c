/* Type tests, guards and polls. */
#include "runtime/native/state/checks.h"

#include "runtime/native/state/slots.h"
#include "runtime/value/c-pointer.h"
#include "runtime/value/flonum.h"

enum { NOTICEABLE_WORK = 16 };

bool is_ruled_out(const compiler *c, slot_index slot, knowledge wanted) {
    const slot_state *state = slot_at(c, slot);
    return contradicts(state->known, wanted) ||
           (state->is_constant && state->known.type == TYPE_UNKNOWN && wanted.type != TYPE_UNKNOWN);
}

static void test_flonum(listing *out, machine_register subject, machine_label otherwise) {
    const machine_label passed = new_label(out);
    emit_branch_on_tag(out, subject, NUMBER_TAG_MASK, IS_EQUAL, TAG_FLONUM, passed);
    emit_branch_on_tag(out, subject, TAG_MASK, IS_UNEQUAL, TAG_OBJECT, otherwise);
    emit_branch_on_kind(out, subject, IS_UNEQUAL, KIND_FLONUM, otherwise);
    emit_label(out, passed);
}

static void test_tag(listing *out, machine_register subject, known_type type,
                     machine_label otherwise) {
    const unsigned tag = type == TYPE_FIXNUM      ? TAG_FIXNUM
                         : type == TYPE_CHARACTER ? TAG_CHARACTER
                         : type == TYPE_PAIR      ? TAG_PAIR
                         : type == TYPE_CLOSURE   ? TAG_CLOSURE
                                                  : TAG_OBJECT;
    const unsigned mask = type == TYPE_FIXNUM      ? NUMBER_TAG_MASK
                          : type == TYPE_CHARACTER ? CHARACTER_MASK
                                                   : TAG_MASK;
    emit_branch_on_tag(out, subject, mask, IS_UNEQUAL, tag, otherwise);
}

/* Every back end is little-endian, so a header's kind is its first byte. */
static void test_contents(listing *out, machine_register subject, knowledge wanted,
                          machine_label otherwise) {
    if (wanted.type == TYPE_CLOSURE && wanted.shape != NULL) {
        emit_branch_on_field(out, word_at(subject, -TAG_CLOSURE), IS_UNEQUAL,
                             immediate_word(as_code(wanted.shape)), otherwise);
    } else if (wanted.type == TYPE_RECORD) {
        emit_branch_on_field(out, word_at(subject, -TAG_OBJECT), IS_UNEQUAL,
                             immediate_word(wanted.shape), otherwise);
    } else if (wanted.type >= TYPE_VECTOR) {
        const size_t width = wanted.is_mutable ? sizeof(object_header) : 1;
        emit_branch_on_field(out, field_at(subject, -TAG_OBJECT, width), IS_UNEQUAL,
                             immediate((int64_t)header_for(kind_of_type(wanted.type))), otherwise);
    }
    if (wanted.type == TYPE_C_POINTER && wanted.shape != NULL) {
        emit_branch_on_field(out, MEMBER_AT(subject, TAG_OBJECT, c_pointer, type), IS_UNEQUAL,
                             immediate_word(object_of(wanted.shape)), otherwise);
    }
}

void emit_type_test(compiler *c, slot_index slot, knowledge wanted, machine_label otherwise) {
    const slot_state *subject = slot_at(c, slot);
    if (implies(subject->known, wanted)) {
        return;
    }
    if (wanted.type == TYPE_FLONUM) {
        test_flonum(&c->out, subject->general, otherwise);
    } else if (subject->known.type == TYPE_UNKNOWN) {
        test_tag(&c->out, subject->general, wanted.type, otherwise);
    }
    test_contents(&c->out, subject->general, wanted, otherwise);
    learn(c, slot, wanted);
}

void require(compiler *c, slot_index slot, knowledge wanted, exit_reason reason) {
    if (is_ruled_out(c, slot, wanted)) {
        emit_exit(c, reason);
        define_stored(c, slot);
        learn(c, slot, wanted);
    } else if (!implies(slot_at(c, slot)->known, wanted)) {
        general_of(c, slot);
        emit_type_test(c, slot, wanted, exit_label(c, reason));
    }
}

void require_constant(compiler *c, slot_index slot, value constant, exit_reason reason) {
    const slot_state *state = slot_at(c, slot);
    if (state->is_constant && state->sample == constant) {
        return;
    }
    if (state->is_constant ||
        !implies(knowledge_of_constant(constant), of_type(state->known.type))) {
        emit_exit(c, reason);
        define_constant(c, slot, constant);
    } else {
        const machine_register subject = general_of(c, slot);
        emit_branch(&c->out, subject, IS_UNEQUAL, immediate_word(constant), exit_label(c, reason));
        learn_constant(c, slot, constant);
    }
}

machine_register require_general(compiler *c, slot_index slot, knowledge wanted,
                                 exit_reason reason) {
    require(c, slot, wanted, reason);
    return general_of(c, slot);
}

void require_floating(compiler *c) {
    listing *out = &c->out;
    if (c->state->is_floating) {
        return;
    }
    const machine_label done = new_label(out);
    emit_branch_on_field(out, IN_ACTIVATION(floating), IS_EQUAL, immediate(false),
                         shared_detour_label(c, c->floating_data, done));
    emit_label(out, done);
    c->state->is_floating = true;
    c->wants_floating = c->wants_floating || (c->c_caller_type != NULL && !c->is_cold);
}

void emit_poll(compiler *c) {
    emit_branch_on_field(&c->out, IN_THREAD(request), IS_NOT_BELOW,
                         immediate(FOSTER_REQUEST_POLLED), exit_label(c, EXIT_PLANNED));
    c->state->is_polled = true;
    c->state->work = 0;
}

void poll_after_work(compiler *c) {
    if (c->state->work >= NOTICEABLE_WORK) {
        emit_poll(c);
    }
}

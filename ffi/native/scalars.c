/* Integers, bools, reals and pointers, in each direction. */
#include "ffi/native/scalars.h"

#include "ffi/data/convert.h"
#include "runtime/bytecode/feedback.h"
#include "runtime/native/compile/numbers.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/paths.h"
#include "runtime/native/state/samples.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/string.h"
#include "runtime/value/vector.h"

#include <float.h>
#include <math.h>

/* ---- From C ---- */

void emit_word_load(listing *out, const c_type *type, machine_register to, machine_place place) {
    emit_access(out, type->is_signed ? MACHINE_LOAD_SIGNED : MACHINE_LOAD, to, place);
}

void emit_tagging(listing *out, const c_type *type, machine_register to, machine_register from,
                  machine_label too_large) {
    const bool is_wide = type->size == sizeof(uint64_t);
    if (type->form == C_BOOL) {
        const machine_label done = new_label(out);
        emit_move(out, to, immediate_word(FALSE_VALUE));
        emit_branch(out, from, IS_EQUAL, immediate(0), done);
        emit_move(out, to, immediate_word(TRUE_VALUE));
        emit_label(out, done);
    } else if (is_wide && type->is_signed) {
        emit_checked(out, MACHINE_CHECKED_MULTIPLY, to, from, immediate_word(make_fixnum(1)),
                     too_large);
    } else {
        if (is_wide) {
            emit_branch(out, from, IS_ABOVE, immediate(FIXNUM_MAX), too_large);
        }
        emit_binary(out, MACHINE_SHIFT_LEFT, to, from, immediate(FIXNUM_SHIFT));
    }
}

/* In the host's floating-point environment, widening might flush a tiny float to zero. */
void define_real(compiler *c, slot_index slot, const c_type *type, machine_register floating) {
    if (type->form == C_FLOAT) {
        require_floating(c);
        emit_unary(&c->out, MACHINE_FLOAT_WIDEN, floating, floating);
    }
    define_floating(c, slot, floating);
}

void define_pointer(compiler *c, slot_index slot, const c_type *type, machine_register address) {
    const machine_register unboxed = fresh_floating(c);
    emit_unary(&c->out, MACHINE_FLOAT_FROM_BITS, unboxed, address);
    define_unboxed_pointer(c, slot, unboxed, object_value(type));
}

void conclude_with_address(compiler *c, const operation *op, const c_type *type,
                           machine_register address) {
    const bool was_reachable = c->is_reachable;
    const path *null = fork_path(c, false);
    emit_branch(&c->out, address, IS_EQUAL, immediate(0), null->label);
    define_pointer(c, op->result, type, address);
    finish_operation(c, op);
    if (was_reachable) {
        resume_path(c, null);
        define_constant(c, op->result, FALSE_VALUE);
    }
}

/* ---- Checks on the way to C ---- */

/* One comparison without sign checks both ends of the range. */
void test_integer_range(listing *out, const c_type *type, machine_register fixnum,
                        machine_label outside) {
    const intptr_t least = type->minimum > FIXNUM_MIN ? (intptr_t)type->minimum : FIXNUM_MIN;
    const intptr_t greatest = type->maximum < FIXNUM_MAX ? (intptr_t)type->maximum : FIXNUM_MAX;
    if (least == FIXNUM_MIN && greatest == FIXNUM_MAX) {
        return;
    }
    if (least != 0) {
        emit_binary(out, MACHINE_SUBTRACT, TEMPORARY, fixnum, immediate_word(make_fixnum(least)));
    }
    emit_branch(out, least != 0 ? TEMPORARY : fixnum, IS_ABOVE,
                immediate_word(make_fixnum(greatest - least)), outside);
}

/* The two booleans differ in one bit. */
static int64_t truth_bit(void) {
    return (int64_t)(bits_of(TRUE_VALUE) ^ bits_of(FALSE_VALUE));
}

void test_boolean(listing *out, machine_register given, machine_label otherwise) {
    emit_binary(out, MACHINE_OR, TEMPORARY, given, immediate(truth_bit()));
    emit_branch(out, TEMPORARY, IS_UNEQUAL, immediate_word(TRUE_VALUE), otherwise);
}

/* A double's bits, shifted to drop the sign. These compare as the magnitudes do. */
static machine_operand magnitude_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return immediate((int64_t)(bits << 1));
}

void test_float_range(listing *out, machine_register number, machine_label outside) {
    const machine_label fits = new_label(out);
    const machine_label large = new_label(out);
    emit_unary(out, MACHINE_FLOAT_TO_BITS, TEMPORARY, number);
    emit_binary(out, MACHINE_SHIFT_LEFT, TEMPORARY, TEMPORARY, immediate(1));
    emit_branch(out, TEMPORARY, IS_ABOVE, magnitude_of(FLT_MAX), large);
    emit_label(out, fits);

    fragment *before = begin_labelled(out, SECTION_COLD, large);
    emit_branch(out, TEMPORARY, IS_BELOW, magnitude_of(INFINITY), outside);
    emit_jump(out, fits);
    out->current = before;
}

/* Checks that the slot has a fixnum, or a character that suits the type. Gives a register that has
 * either as a fixnum. */
static machine_register fixnum_or_code_in(compiler *c, slot_index slot, const c_type *type) {
    listing *out = &c->out;
    const machine_register given = general_of(c, slot);
    const machine_register number = fresh_general(c);
    const machine_label miss = exit_label(c, EXIT_MISS);
    const machine_label done = new_label(out);
    emit_move(out, number, in_register(given));
    emit_branch_on_tag(out, given, NUMBER_TAG_MASK, IS_EQUAL, TAG_FIXNUM, done);
    emit_branch_on_tag(out, given, CHARACTER_MASK, IS_UNEQUAL, TAG_CHARACTER, miss);
    if (c_is_byte(type)) {
        emit_branch(out, given, IS_ABOVE, immediate_word(make_character(0x7f)), miss);
    }
    emit_binary(out, MACHINE_SHIFT_RIGHT, number, given, immediate(CHARACTER_SHIFT - FIXNUM_SHIFT));
    emit_label(out, done);
    return number;
}

/* The value is taken for a fixnum until that has missed. */
static void require_integer(compiler *c, slot_index slot, const c_type *type) {
    const known_type known = type_at(c, slot);
    const bool may_be_character =
        known == TYPE_CHARACTER || (known == TYPE_UNKNOWN && (c->seen & SEEN_MISS) != 0);
    const machine_register number = may_be_character
                                        ? fixnum_or_code_in(c, slot, type)
                                        : require_general(c, slot, of_type(TYPE_FIXNUM), EXIT_MISS);
    test_integer_range(&c->out, type, number, exit_label(c, EXIT_MISS));
}

/* The value is taken for a flonum until that has missed. */
static void require_real(compiler *c, slot_index slot, const c_type *type) {
    if (type_at(c, slot) == TYPE_FIXNUM) {
        return;
    }
    require_floating(c);
    const machine_register number =
        (c->seen & SEEN_MISS) == 0 ? unbox_flonum(c, slot) : real_in(c, slot);
    if (type->form == C_FLOAT) {
        test_float_range(&c->out, number, exit_label(c, EXIT_MISS));
    }
}

/* Ends a fragment with a jump to `suits` for a bytevector that may stand for such a pointer. */
static void test_bytevector(listing *out, machine_register object, const c_type *type,
                            machine_label suits, machine_label miss) {
    const c_type *target = c_pointee(type);
    const bool may_suit = target->form == C_VOID || c_size(target) != 0;
    if (type->to_const) {
        emit_branch_on_kind(out, object, IS_UNEQUAL, KIND_BYTEVECTOR, miss);
    } else { /* a literal's header has a flag */
        emit_branch_on_field(out, word_at(object, -TAG_OBJECT), IS_UNEQUAL,
                             immediate((int64_t)header_for(KIND_BYTEVECTOR)), miss);
    }
    if (!c_is_byte(target)) {
        emit_branch_on_field(out, MEMBER_AT(object, TAG_OBJECT, bytevector, length), IS_BELOW,
                             immediate((int64_t)c_size(target)), miss);
    }
    emit_jump(out, may_suit ? suits : miss);
}

/* Falls through for a pointer whose type is none of those that are known to suit. */
static void test_pointer_type(compiler *c, machine_register pointer, const c_type *type,
                              const c_type *other_type, machine_label suits) {
    const c_type *const candidates[] = {other_type, c_known_pointer_to(type->target, false),
                                        c_known_pointer_to(type->target, true)};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (candidates[i] != NULL) {
            keep_with_code(c, object_value(candidates[i]));
            emit_branch_on_field(&c->out, MEMBER_AT(pointer, TAG_OBJECT, c_pointer, type), IS_EQUAL,
                                 immediate_word(candidates[i]), suits);
        }
    }
}

static void require_address(compiler *c, slot_index slot, const c_type *type,
                            pointer_extras extras) {
    listing *out = &c->out;
    const machine_register given = general_of(c, slot);
    const knowledge known = slot_at(c, slot)->known;
    if (known.type == TYPE_C_POINTER && known.shape != NULL &&
        c_points_alike(c_pointee(type), c_pointee(object_of(known.shape)))) {
        return;
    }
    const machine_label miss = exit_label(c, EXIT_MISS);
    const machine_label suits = new_label(out);
    const machine_label no_object = new_label(out);
    const machine_label no_pointer = new_label(out);
    emit_branch_on_tag(out, given, TAG_MASK, IS_UNEQUAL, TAG_OBJECT, no_object);
    emit_branch_on_kind(out, given, IS_UNEQUAL, KIND_C_DATA, no_pointer);
    if (type->target->form != C_VOID) {
        test_pointer_type(c, given, type, extras.other_type, suits);
        emit_jump(out, miss);
    }
    emit_label(out, suits);

    fragment *before = begin_labelled(out, SECTION_COLD, no_object);
    emit_branch(out, given, IS_EQUAL, immediate_word(FALSE_VALUE), suits);
    emit_jump(out, miss);
    emit_label(out, no_pointer);
    if (extras.strings) {
        emit_branch_on_kind(out, given, IS_EQUAL, KIND_STRING, suits);
    }
    test_bytevector(out, given, type, suits, miss);
    out->current = before;
}

void require_convertible(compiler *c, slot_index slot, const c_type *type, pointer_extras extras) {
    if (type->form == C_POINTER) {
        require_address(c, slot, type, extras);
    } else if (type->form == C_BOOL) {
        const machine_register given = general_of(c, slot);
        test_boolean(&c->out, given, exit_label(c, EXIT_MISS));
    } else if (c_is_real(type)) {
        require_real(c, slot, type);
    } else {
        require_integer(c, slot, type);
    }
}

/* ---- To C ---- */

void prepare_conversion(compiler *c, slot_index slot, const c_type *type) {
    if (c_is_real(type) && type_at(c, slot) != TYPE_FLONUM) {
        require_floating(c);
        define_floating(c, slot, real_in(c, slot));
    } else if (type->form == C_INTEGER && type_at(c, slot) != TYPE_FIXNUM) {
        define_general(c, slot, fixnum_or_code_in(c, slot, type), of_type(TYPE_FIXNUM));
    }
}

static void emit_address(listing *out, knowledge known, machine_register to,
                         machine_register from) {
    const machine_label done = new_label(out);
    const machine_label null = new_label(out);
    const machine_label bytes = new_label(out);
    if (known.type != TYPE_C_POINTER) {
        emit_branch(out, from, IS_EQUAL, immediate_word(FALSE_VALUE), null);
        emit_branch_on_kind(out, from, IS_UNEQUAL, KIND_C_DATA, bytes);
    }
    emit_load(out, to, MEMBER_AT(from, TAG_OBJECT, c_pointer, address));
    emit_label(out, done);

    fragment *before = begin_labelled(out, SECTION_COLD, null);
    emit_move(out, to, immediate(0));
    emit_jump(out, done);
    emit_label(out, bytes);
    emit_binary(out, MACHINE_ADD, to, from, immediate(offsetof(bytevector, bytes) - TAG_OBJECT));
    emit_jump(out, done);
    out->current = before;
}

void emit_untagging(listing *out, const c_type *type, knowledge known, machine_register to,
                    machine_register from) {
    if (type->form == C_POINTER) {
        emit_address(out, known, to, from);
    } else if (type->form == C_BOOL) {
        emit_binary(out, MACHINE_SHIFT_RIGHT, to, from,
                    immediate(__builtin_ctzll((uint64_t)truth_bit())));
    } else {
        emit_binary(out, MACHINE_SHIFT_SIGNED, to, from, immediate(FIXNUM_SHIFT));
    }
}

void emit_scalar_store(compiler *c, slot_index slot, const c_type *type, machine_place place) {
    listing *out = &c->out;
    if (type->form == C_DOUBLE) {
        emit_access(out, MACHINE_FLOAT_STORE, floating_of(c, slot), place);
    } else if (type->form == C_FLOAT) {
        emit_unary(out, MACHINE_FLOAT_NARROW, TEMPORARY, floating_of(c, slot));
        emit_access(out, MACHINE_FLOAT_STORE, TEMPORARY, place);
    } else {
        emit_untagging(out, type, slot_at(c, slot)->known, TEMPORARY, general_of(c, slot));
        emit_store(out, place, in_register(TEMPORARY));
    }
}

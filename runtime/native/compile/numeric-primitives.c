/* Expands numeric primitives. A case that an expansion leaves out is a miss, and after a second
 * miss the plan is always to call the primitive. */
#include "runtime/native/compile/numeric-primitives.h"

#include "runtime/native/compile/numbers.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/slots.h"

enum { WORD_BITS = 64 };

static void define_fixnum(compiler *c, const operation *call, machine_register result) {
    define_general(c, call->result, result, of_type(TYPE_FIXNUM));
}

static void apply_to_double(compiler *c, const operation *call, machine_operation which,
                            machine_register operand) {
    const machine_register result = result_floating(c, call->result);
    emit_unary(&c->out, which, result, operand);
    define_floating(c, call->result, result);
}

static void change_fixnum_sign(compiler *c, const operation *call, bool only_if_negative) {
    listing *out = &c->out;
    const machine_register number = fixnum_operand(c, call, 0);
    const machine_register result = fresh_general(c);
    const machine_label done = new_label(out);
    if (only_if_negative) {
        emit_move(out, result, in_register(number));
        emit_branch(out, number, IS_AT_LEAST, immediate(0), done);
    }
    emit_checked(out, MACHINE_CHECKED_MULTIPLY, result, number, immediate(-1),
                 exit_label(c, EXIT_MISS));
    emit_label(out, done);
    define_fixnum(c, call, result);
}

void expand_sign_change(compiler *c, const operation *call, int which) {
    const number_plan plan = plan_numbers(c, call);
    if (plan == FOR_FIXNUMS) {
        change_fixnum_sign(c, call, which == MACHINE_FLOAT_ABSOLUTE);
    } else if (plan == FOR_FLONUMS) {
        apply_to_double(c, call, (machine_operation)which, double_operands(c, call, false).first);
    } else {
        call_primitive_in_c(c, call);
    }
}

void expand_square(compiler *c, const operation *call, int detail __attribute__((unused))) {
    operation product = *call;
    product.operands[product.count++] = call->operands[0];
    if (plan_numbers(c, &product) != FOR_ANY_NUMBERS) {
        compile_arithmetic(c, &product, ARITHMETIC_MULTIPLY);
    } else {
        call_primitive_in_c(c, call);
    }
}

/* A negative number has a complex root, and an exact one may have an exact root. */
void expand_root(compiler *c, const operation *call, int detail __attribute__((unused))) {
    if (plan_numbers(c, call) != FOR_FLONUMS) {
        call_primitive_in_c(c, call);
        return;
    }
    const machine_register number = double_operands(c, call, false).first;
    const machine_label miss = exit_label(c, EXIT_MISS);
    emit_move(&c->out, TEMPORARY, immediate(0));
    emit_unary(&c->out, MACHINE_FLOAT_FROM_BITS, TEMPORARY, TEMPORARY);
    emit_comparison(&c->out, MACHINE_FLOAT_BRANCH_IF, number, IS_LESS, in_register(TEMPORARY),
                    miss);
    apply_to_double(c, call, MACHINE_FLOAT_ROOT, number);
}

void expand_inexact(compiler *c, const operation *call, int detail __attribute__((unused))) {
    const number_plan plan = plan_numbers(c, call);
    if (plan == FOR_FIXNUMS) {
        define_floating(c, call->result, double_operands(c, call, false).first);
    } else if (plan == FOR_FLONUMS) {
        double_operands(c, call, false);
        copy_slot(c, call->result, call->operands[0]);
    } else {
        call_primitive_in_c(c, call);
    }
}

/* A flonum that is an integer survives the round trip. One that is too large either does not, or
 * overflows when it is tagged. */
static void convert_integral_flonum(compiler *c, const operation *call) {
    listing *out = &c->out;
    const machine_register number = double_operands(c, call, false).first;
    const machine_register result = fresh_general(c);
    const machine_label miss = exit_label(c, EXIT_MISS);
    emit_unary(out, MACHINE_FLOAT_TO_INTEGER, result, number);
    emit_unary(out, MACHINE_FLOAT_FROM_INTEGER, TEMPORARY, result);
    emit_comparison(out, MACHINE_FLOAT_BRANCH_UNLESS, number, IS_EQUAL, in_register(TEMPORARY),
                    miss);
    emit_checked(out, MACHINE_CHECKED_MULTIPLY, result, result, immediate_word(make_fixnum(1)),
                 miss);
    define_fixnum(c, call, result);
}

void expand_exact(compiler *c, const operation *call, int detail __attribute__((unused))) {
    const number_plan plan = plan_numbers(c, call);
    if (plan == FOR_FIXNUMS) {
        fixnum_operand(c, call, 0);
        copy_slot(c, call->result, call->operands[0]);
    } else if (plan == FOR_FLONUMS) {
        convert_integral_flonum(c, call);
    } else {
        call_primitive_in_c(c, call);
    }
}

static void choose_fixnum(compiler *c, const operation *call, machine_relation relation) {
    const machine_register a = fixnum_operand(c, call, 0), b = fixnum_operand(c, call, 1);
    const machine_register result = fresh_general(c);
    const machine_label done = new_label(&c->out);
    emit_move(&c->out, result, in_register(a));
    emit_branch(&c->out, b, opposite_relation(relation), in_register(a), done);
    emit_move(&c->out, result, in_register(b));
    emit_label(&c->out, done);
    define_fixnum(c, call, result);
}

/* As in the primitive, a tie goes to the first operand, and a NaN wins. */
static void choose_double(compiler *c, const operation *call, machine_relation relation) {
    listing *out = &c->out;
    const doubles operands = double_operands(c, call, true);
    const machine_register a = operands.first, b = operands.second;
    const machine_register result = fresh_floating(c);
    const machine_label done = new_label(out);
    emit_unary(out, MACHINE_FLOAT_MOVE, result, b);
    emit_comparison(out, MACHINE_FLOAT_BRANCH_IF, b, relation, in_register(a), done);
    emit_comparison(out, MACHINE_FLOAT_BRANCH_UNLESS, b, IS_EQUAL, in_register(b), done);
    emit_unary(out, MACHINE_FLOAT_MOVE, result, a);
    emit_label(out, done);
    define_floating(c, call->result, result);
}

void expand_extreme(compiler *c, const operation *call, int relation) {
    const number_plan plan = plan_numbers(c, call);
    if (plan == FOR_FIXNUMS) {
        choose_fixnum(c, call, (machine_relation)relation);
    } else if (plan == FOR_FLONUMS) {
        choose_double(c, call, (machine_relation)relation);
    } else {
        call_primitive_in_c(c, call);
    }
}

void expand_parity(compiler *c, const operation *call, int relation) {
    if (plan_numbers(c, call) != FOR_FIXNUMS) {
        call_primitive_in_c(c, call);
        return;
    }
    emit_binary(&c->out, MACHINE_AND, TEMPORARY, fixnum_operand(c, call, 0),
                immediate_word(make_fixnum(1)));
    conclude_by_comparing(c, call, MACHINE_BRANCH, TEMPORARY, (machine_relation)relation,
                          immediate(0));
}

void expand_bitwise(compiler *c, const operation *call, int which) {
    if (plan_numbers(c, call) != FOR_FIXNUMS) {
        call_primitive_in_c(c, call);
        return;
    }
    const machine_register a = fixnum_operand(c, call, 0);
    require(c, call->operands[1], of_type(TYPE_FIXNUM), EXIT_MISS);
    const machine_operand b = operand_of(c, call->operands[1]);
    const machine_register result = result_general(c, call->result);
    emit_binary(&c->out, (machine_operation)which, result, a, b);
    define_fixnum(c, call, result);
}

/* A shift to the left has overflowed if shifting back does not undo it. */
static void emit_shift(listing *out, machine_register result, machine_register number,
                       machine_operand places, bool is_left, machine_label overflow) {
    if (is_left) {
        emit_binary(out, MACHINE_SHIFT_LEFT, result, number, places);
        emit_binary(out, MACHINE_SHIFT_SIGNED, TEMPORARY, result, places);
        emit_branch(out, TEMPORARY, IS_UNEQUAL, in_register(number), overflow);
    } else {
        emit_binary(out, MACHINE_SHIFT_SIGNED, result, number, places);
        emit_binary(out, MACHINE_AND, result, result, immediate(~(int64_t)NUMBER_TAG_MASK));
    }
}

static void shift_by_variable(compiler *c, const operation *call, machine_register result,
                              machine_register number) {
    listing *out = &c->out;
    const machine_register count = fixnum_operand(c, call, 1);
    const machine_register places = fresh_general(c);
    const machine_label miss = exit_label(c, EXIT_MISS);
    const machine_label not_left = new_label(out), done = new_label(out);
    emit_binary(out, MACHINE_SHIFT_SIGNED, places, count, immediate(FIXNUM_SHIFT));
    emit_branch(out, places, IS_NOT_BELOW, immediate(WORD_BITS), not_left);
    emit_shift(out, result, number, in_register(places), true, miss);
    emit_jump(out, done);
    emit_label(out, not_left);
    emit_binary(out, MACHINE_MULTIPLY, places, places, immediate(-1));
    emit_branch(out, places, IS_NOT_BELOW, immediate(WORD_BITS), miss);
    emit_shift(out, result, number, in_register(places), false, miss);
    emit_label(out, done);
}

void expand_shift(compiler *c, const operation *call, int detail __attribute__((unused))) {
    if (plan_numbers(c, call) != FOR_FIXNUMS) {
        call_primitive_in_c(c, call);
        return;
    }
    const machine_register number = fixnum_operand(c, call, 0);
    const machine_register result = fresh_general(c);
    const slot_state *count = slot_at(c, call->operands[1]);
    const intptr_t places = count->is_constant ? fixnum_of(count->sample) : WORD_BITS;
    if (places > -WORD_BITS && places < WORD_BITS) {
        emit_shift(&c->out, result, number, immediate(places < 0 ? -places : places), places >= 0,
                   exit_label(c, EXIT_MISS));
    } else {
        shift_by_variable(c, call, result, number);
    }
    define_fixnum(c, call, result);
}

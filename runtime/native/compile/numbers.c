/* The four operations, the division of integers, and comparisons. */
#include "runtime/native/compile/numbers.h"

#include "runtime/bytecode/feedback.h"
#include "runtime/native/state/boxing.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/paths.h"
#include "runtime/native/state/samples.h"
#include "runtime/native/state/slots.h"

#include <float.h>

/* ---- Planning ---- */

/* The kinds of number that an operand is expected to be. */
enum { MAY_BE_FIXNUM = 1, MAY_BE_FLONUM = 2, MAY_BE_EITHER = 3, MAY_BE_OTHER = 4 };

static bool has_flonum_operand(const compiler *c, const operation *op) {
    return type_at(c, op->operands[0]) == TYPE_FLONUM ||
           (op->count > 1 && type_at(c, op->operands[1]) == TYPE_FLONUM);
}

static unsigned expected_kinds(const compiler *c, const operation *op, uint32_t index) {
    const slot_index slot = op->operands[index];
    if (is_numeric(slot_at(c, slot)->known)) {
        return type_at(c, slot) == TYPE_FIXNUM ? MAY_BE_FIXNUM : MAY_BE_FLONUM;
    }
    const unsigned seen = c->seen;
    if (!may_guess(c) || (seen & (SEEN_OTHER | SEEN_SECOND_MISS)) != 0 ||
        is_ruled_out(c, slot, of_type(TYPE_FIXNUM))) {
        return MAY_BE_OTHER;
    }
    const unsigned kinds =
        ((seen & (index == 0 ? SEEN_FIRST_FLONUM : SEEN_SECOND_FLONUM)) != 0 ? MAY_BE_FLONUM : 0) |
        ((seen & (SEEN_FIXNUMS | (index == 0 ? SEEN_FIRST_FIXNUM : SEEN_SECOND_FIXNUM))) != 0
             ? MAY_BE_FIXNUM
             : 0);
    return kinds != 0 ? kinds : has_flonum_operand(c, op) ? MAY_BE_FLONUM : MAY_BE_FIXNUM;
}

number_plan plan_numbers(const compiler *c, const operation *op) {
    const unsigned first = expected_kinds(c, op, 0);
    const unsigned second = op->count > 1 ? expected_kinds(c, op, 1) : first;
    const unsigned seen = c->seen;
    if (!may_guess(c) || (seen & SEEN_SECOND_MISS) != 0 || ((first | second) & MAY_BE_OTHER) != 0) {
        return FOR_ANY_NUMBERS;
    }
    if (first == MAY_BE_FLONUM || second == MAY_BE_FLONUM) {
        return FOR_FLONUMS;
    }
    return (first | second) == MAY_BE_FIXNUM && (seen & SEEN_OTHER) == 0 ? FOR_FIXNUMS
                                                                         : FOR_ANY_NUMBERS;
}

/* ---- Operands ---- */

machine_register fixnum_operand(compiler *c, const operation *op, uint32_t index) {
    return require_general(c, op->operands[index], of_type(TYPE_FIXNUM), EXIT_MISS);
}

/* `too_large` is NULL if the fixnum may be rounded. */
static void emit_conversion(listing *out, machine_register to, machine_register fixnum,
                            const machine_label *too_large) {
    if (too_large != NULL) {
        const int64_t limit = (int64_t)bits_of(make_fixnum(1)) << DBL_MANT_DIG;
        emit_binary(out, MACHINE_ADD, TEMPORARY, fixnum, immediate(limit));
        emit_branch(out, TEMPORARY, IS_ABOVE, immediate(2 * limit), *too_large);
    }
    emit_binary(out, MACHINE_SHIFT_SIGNED, TEMPORARY, fixnum, immediate(FIXNUM_SHIFT));
    emit_unary(out, MACHINE_FLOAT_FROM_INTEGER, to, TEMPORARY);
}

static machine_register convert_fixnum(compiler *c, slot_index slot, bool exactly) {
    const machine_register fixnum = require_general(c, slot, of_type(TYPE_FIXNUM), EXIT_MISS);
    const machine_register converted = fresh_floating(c);
    const bool fits =
        !exactly || (slot_at(c, slot)->is_constant && is_small(slot_at(c, slot)->sample));
    const machine_label miss = fits ? 0 : exit_label(c, EXIT_MISS);
    emit_conversion(&c->out, converted, fixnum, fits ? NULL : &miss);
    return converted;
}

static machine_register convert_either(compiler *c, slot_index slot, bool exactly) {
    listing *out = &c->out;
    const machine_register number = general_of(c, slot);
    const machine_register converted = fresh_floating(c);
    const machine_label miss = exit_label(c, EXIT_MISS);
    const machine_label fixnum = new_label(out);
    const machine_label done = new_label(out);
    emit_branch_on_tag(out, number, NUMBER_TAG_MASK, IS_EQUAL, TAG_FIXNUM, fixnum);
    emit_unboxing(c, converted, number, &miss);
    emit_label(out, done);
    fragment *before = begin_labelled(out, SECTION_COLD, fixnum);
    emit_conversion(out, converted, number, exactly ? &miss : NULL);
    emit_jump(out, done);
    out->current = before;
    return converted;
}

machine_register unbox_flonum(compiler *c, slot_index slot) {
    if (is_ruled_out(c, slot, of_type(TYPE_FLONUM))) {
        require(c, slot, of_type(TYPE_FLONUM), EXIT_MISS);
    } else if (type_at(c, slot) != TYPE_FLONUM) {
        const machine_register tagged = general_of(c, slot);
        const machine_register unboxed = fresh_floating(c);
        const machine_label miss = exit_label(c, EXIT_MISS);
        emit_unboxing(c, unboxed, tagged, &miss);
        note_unboxed(c, slot, unboxed);
    }
    return floating_of(c, slot);
}

static machine_register as_double(compiler *c, slot_index slot, unsigned kinds, bool exactly) {
    return kinds == MAY_BE_FLONUM   ? unbox_flonum(c, slot)
           : kinds == MAY_BE_FIXNUM ? convert_fixnum(c, slot, exactly)
                                    : convert_either(c, slot, exactly);
}

machine_register real_in(compiler *c, slot_index slot) {
    const known_type type = type_at(c, slot);
    return as_double(c, slot,
                     type == TYPE_FLONUM   ? MAY_BE_FLONUM
                     : type == TYPE_FIXNUM ? MAY_BE_FIXNUM
                                           : MAY_BE_EITHER,
                     false);
}

/* Both operands' kinds are settled first, as they were for the plan. Checking one may change what
 * is known of the other, and at least one must be checked to be a flonum. */
doubles double_operands(compiler *c, const operation *op, bool exactly) {
    const unsigned first = expected_kinds(c, op, 0);
    const unsigned second = op->count > 1 ? expected_kinds(c, op, 1) : 0;
    require_floating(c);
    const machine_register a = as_double(c, op->operands[0], first, exactly);
    return (doubles){a, op->count > 1 ? as_double(c, op->operands[1], second, exactly) : a};
}

static void require_fixnums(compiler *c, const operation *op) {
    for (uint32_t i = 0; i < op->count; i++) {
        require(c, op->operands[i], of_type(TYPE_FIXNUM), EXIT_MISS);
    }
}

/* ---- Any numbers ---- */

/* For an operation that tries a fast path first: whether its two operands may have that type. If
 * so, they are put in registers. */
static bool prepare_attempt(compiler *c, const operation *op, known_type type) {
    if (is_ruled_out(c, op->operands[0], of_type(type)) ||
        is_ruled_out(c, op->operands[1], of_type(type)) ||
        (type == TYPE_FLONUM && (c->seen & SEEN_FLONUMS) == 0 && may_guess(c))) {
        return false;
    }
    general_of(c, op->operands[0]);
    general_of(c, op->operands[1]);
    return true;
}

/* Tests the prepared operands, and gives the path for any that fail. */
static const path *begin_attempt(compiler *c, const operation *op, known_type type) {
    const path *otherwise = fork_path(c, true);
    emit_type_test(c, op->operands[0], of_type(type), otherwise->label);
    emit_type_test(c, op->operands[1], of_type(type), otherwise->label);
    return otherwise;
}

/* ---- The four operations ---- */

static bool is_constant_at(const compiler *c, slot_index slot) {
    return slot_at(c, slot)->is_constant;
}

/* Tagged fixnums add and subtract as they are, and a product needs one factor untagged. */
static void emit_fixnum_arithmetic(compiler *c, arithmetic which, machine_register result,
                                   machine_register a, machine_operand b, machine_label overflow) {
    if (which != ARITHMETIC_MULTIPLY) {
        emit_checked(&c->out,
                     which == ARITHMETIC_ADD ? MACHINE_CHECKED_ADD : MACHINE_CHECKED_SUBTRACT,
                     result, a, b, overflow);
        return;
    }
    if (b.general == NO_MACHINE_REGISTER) {
        emit_checked(&c->out, MACHINE_CHECKED_MULTIPLY, result, a,
                     immediate(b.number >> FIXNUM_SHIFT), overflow);
        return;
    }
    /* The result may be the register of `b`, which an overflow must leave as it was. */
    emit_binary(&c->out, MACHINE_SHIFT_SIGNED, TEMPORARY, b.general, immediate(FIXNUM_SHIFT));
    emit_checked(&c->out, MACHINE_CHECKED_MULTIPLY, TEMPORARY, a, in_register(TEMPORARY), overflow);
    emit_move(&c->out, result, in_register(TEMPORARY));
}

static void compute_with_fixnums(compiler *c, const operation *op, arithmetic which) {
    require_fixnums(c, op);
    const bool swaps = which != ARITHMETIC_SUBTRACT && is_constant_at(c, op->operands[0]);
    const machine_register a = general_of(c, op->operands[swaps ? 1 : 0]);
    const machine_operand b = operand_of(c, op->operands[swaps ? 0 : 1]);
    const machine_register result = result_general(c, op->result);
    emit_fixnum_arithmetic(c, which, result, a, b, exit_label(c, EXIT_MISS));
    define_general(c, op->result, result, of_type(TYPE_FIXNUM));
}

static void compute_with_flonums(compiler *c, const operation *op, arithmetic which) {
    static const machine_operation operations[] = {[ARITHMETIC_ADD] = MACHINE_FLOAT_ADD,
                                                   [ARITHMETIC_SUBTRACT] = MACHINE_FLOAT_SUBTRACT,
                                                   [ARITHMETIC_MULTIPLY] = MACHINE_FLOAT_MULTIPLY,
                                                   [ARITHMETIC_DIVIDE] = MACHINE_FLOAT_DIVIDE};
    const doubles operands = double_operands(c, op, false);
    const machine_register result = result_floating(c, op->result);
    emit_binary(&c->out, operations[which], result, operands.first, in_register(operands.second));
    define_floating(c, op->result, result);
}

static void compute_with_any(compiler *c, const operation *op, arithmetic which) {
    if (which != ARITHMETIC_DIVIDE && prepare_attempt(c, op, TYPE_FIXNUM)) {
        const machine_register result = result_general(c, op->result);
        const path *otherwise = begin_attempt(c, op, TYPE_FIXNUM);
        emit_fixnum_arithmetic(c, which, result, general_of(c, op->operands[0]),
                               in_register(general_of(c, op->operands[1])), otherwise->label);
        define_general(c, op->result, result, of_type(TYPE_FIXNUM));
        finish_operation(c, op);
        resume_path(c, otherwise);
    }
    if (prepare_attempt(c, op, TYPE_FLONUM)) {
        const path *otherwise = begin_attempt(c, op, TYPE_FLONUM);
        compute_with_flonums(c, op, which);
        finish_operation(c, op);
        resume_path(c, otherwise);
    }
    call_primitive_in_c(c, op);
}

void compile_arithmetic(compiler *c, const operation *op, arithmetic which) {
    const number_plan plan = plan_numbers(c, op);
    if (plan == FOR_FLONUMS) {
        compute_with_flonums(c, op, which);
    } else if (plan == FOR_FIXNUMS && which != ARITHMETIC_DIVIDE) {
        compute_with_fixnums(c, op, which);
    } else {
        compute_with_any(c, op, which);
    }
}

/* ---- The division of integers ---- */

/* A shift and a mask round down, so for the other two a negative dividend is first raised by just
 * under the divisor. Both operands are tagged. */
static void divide_by_power_of_two(listing *out, integer_division which, machine_register result,
                                   machine_register dividend, int64_t divisor) {
    if (which == DIVISION_MODULO) {
        emit_binary(out, MACHINE_AND, result, dividend, immediate(divisor - 1));
        return;
    }
    const int places = __builtin_ctzll((uint64_t)divisor);
    emit_binary(out, MACHINE_SHIFT_SIGNED, TEMPORARY, dividend, immediate(63));
    emit_binary(out, MACHINE_SHIFT_RIGHT, TEMPORARY, TEMPORARY, immediate(64 - places));
    emit_binary(out, MACHINE_ADD, TEMPORARY, TEMPORARY, in_register(dividend));
    emit_binary(out, MACHINE_AND, TEMPORARY, TEMPORARY, immediate(-divisor));
    if (which == DIVISION_QUOTIENT) {
        emit_binary(out, MACHINE_SHIFT_SIGNED, result, TEMPORARY, immediate(places - FIXNUM_SHIFT));
    } else {
        emit_binary(out, MACHINE_SUBTRACT, result, dividend, in_register(TEMPORARY));
    }
}

static void divide_by_positive(listing *out, integer_division which, machine_register result,
                               machine_register dividend, machine_register divisor) {
    emit_binary(out, which == DIVISION_QUOTIENT ? MACHINE_QUOTIENT : MACHINE_REMAINDER, TEMPORARY,
                dividend, in_register(divisor));
    if (which == DIVISION_QUOTIENT) {
        emit_binary(out, MACHINE_SHIFT_LEFT, TEMPORARY, TEMPORARY, immediate(FIXNUM_SHIFT));
    } else if (which == DIVISION_MODULO) {
        const machine_label done = new_label(out);
        emit_branch(out, TEMPORARY, IS_AT_LEAST, immediate(0), done);
        emit_binary(out, MACHINE_ADD, TEMPORARY, TEMPORARY, in_register(divisor));
        emit_label(out, done);
    }
    emit_move(out, result, in_register(TEMPORARY));
}

/* The operands are fixnums, in registers. */
static void divide_fixnums(compiler *c, const operation *op, integer_division which,
                           machine_register result, machine_label not_positive) {
    const slot_state *dividend = slot_at(c, op->operands[0]);
    const slot_state *divisor = slot_at(c, op->operands[1]);
    const int64_t constant = divisor->is_constant ? (intptr_t)divisor->sample : 0;
    if (constant <= 0) {
        emit_branch(&c->out, divisor->general, IS_AT_MOST, immediate(0), not_positive);
    }
    if (constant > 0 && (constant & (constant - 1)) == 0) {
        divide_by_power_of_two(&c->out, which, result, dividend->general, constant);
    } else {
        divide_by_positive(&c->out, which, result, dividend->general, divisor->general);
    }
    define_general(c, op->result, result, of_type(TYPE_FIXNUM));
}

void compile_division(compiler *c, const operation *op, integer_division which) {
    if (plan_numbers(c, op) == FOR_FIXNUMS) {
        fixnum_operand(c, op, 0);
        fixnum_operand(c, op, 1);
        const machine_register result = result_general(c, op->result);
        divide_fixnums(c, op, which, result, exit_label(c, EXIT_MISS));
        return;
    }
    if (prepare_attempt(c, op, TYPE_FIXNUM)) {
        const machine_register result = result_general(c, op->result);
        const path *otherwise = begin_attempt(c, op, TYPE_FIXNUM);
        divide_fixnums(c, op, which, result, otherwise->label);
        finish_operation(c, op);
        resume_path(c, otherwise);
    }
    call_primitive_in_c(c, op);
}

/* ---- Comparisons ---- */

static void compare_fixnums(compiler *c, const operation *test, machine_relation relation) {
    const machine_register a = general_of(c, test->operands[0]);
    conclude_by_comparing(c, test, MACHINE_BRANCH, a, relation, operand_of(c, test->operands[1]));
}

static void compare_flonums(compiler *c, const operation *test, machine_relation relation) {
    const doubles operands = double_operands(c, test, true);
    conclude_by_comparing(c, test, MACHINE_FLOAT_BRANCH_IF, operands.first, relation,
                          in_register(operands.second));
}

/* `given` is the test as its primitive takes it, and `test` has two operands. */
static void compare_any(compiler *c, const operation *given, const operation *test,
                        machine_relation relation) {
    if (prepare_attempt(c, test, TYPE_FIXNUM)) {
        const path *otherwise = begin_attempt(c, test, TYPE_FIXNUM);
        compare_fixnums(c, test, relation);
        resume_path(c, otherwise);
    }
    if (prepare_attempt(c, test, TYPE_FLONUM)) {
        const path *otherwise = begin_attempt(c, test, TYPE_FLONUM);
        compare_flonums(c, test, relation);
        resume_path(c, otherwise);
    }
    call_primitive_in_c(c, given);
}

void compile_comparison(compiler *c, const operation *given, machine_relation relation) {
    operation test = *given;
    if (test.count == 1) {
        test.operands[test.count++] = scratch_slot(c) + 1;
        define_constant(c, test.operands[1], make_fixnum(0));
    }
    const number_plan plan = plan_numbers(c, &test);
    if (plan == FOR_FIXNUMS) {
        require_fixnums(c, &test);
        compare_fixnums(c, &test, relation);
    } else if (plan == FOR_FLONUMS) {
        compare_flonums(c, &test, relation);
    } else {
        compare_any(c, given, &test, relation);
    }
}

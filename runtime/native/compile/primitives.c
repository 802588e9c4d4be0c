/* The table of the primitives that are expanded inline, and their expansions. */
#include "runtime/native/compile/primitives.h"

#include "runtime/native/compile/data.h"
#include "runtime/native/compile/numbers.h"
#include "runtime/native/compile/numeric-primitives.h"
#include "runtime/native/compile/objects.h"
#include "runtime/native/compile/values.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/paths.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/primitive.h"

enum { MOST_EXPANDED_ARGUMENTS = 12, FIRST_SURROGATE = 0xd800 };

/* ---- Adapters, from a table's `detail` to the compilers of instructions ---- */

static void expand_type_test(compiler *c, const operation *call, int type) {
    conclude_by_type(c, call, of_type((known_type)type));
}

static void expand_arithmetic(compiler *c, const operation *call, int which) {
    compile_arithmetic(c, call, (arithmetic)which);
}

static void expand_division(compiler *c, const operation *call, int which) {
    compile_division(c, call, (integer_division)which);
}

static void expand_comparison(compiler *c, const operation *call, int relation) {
    compile_comparison(c, call, (machine_relation)relation);
}

static void expand_equivalence(compiler *c, const operation *call, int is_deep) {
    compile_equivalent(c, call, is_deep != 0);
}

static void expand_same(compiler *c, const operation *call, int detail __attribute__((unused))) {
    compile_same(c, call);
}

static void expand_cons(compiler *c, const operation *call, int detail __attribute__((unused))) {
    compile_cons(c, call->result, call->operands[0], call->operands[1]);
}

static void expand_length(compiler *c, const operation *call, int type) {
    compile_length(c, call, (known_type)type);
}

static void expand_set_element(compiler *c, const operation *call, int type) {
    compile_set_element(c, call, (known_type)type);
}

/* ---- Constructors ---- */

static void expand_list(compiler *c, const operation *call, int detail __attribute__((unused))) {
    emit_list(c, call->result, argument_slot(call, 0), call->count);
}

static void expand_vector(compiler *c, const operation *call, int detail __attribute__((unused))) {
    compile_vector_of_arguments(c, call, TYPE_VECTOR);
}

static void expand_values(compiler *c, const operation *call, int detail __attribute__((unused))) {
    compile_values(c, call);
}

/* ---- Predicates ---- */

static void expand_is_null_or_eof(compiler *c, const operation *call, int is_null) {
    operation test = *call;
    compare_with_constant(c, &test, is_null != 0 ? NIL : EOF_VALUE);
}

static void expand_is_boolean(compiler *c, const operation *call,
                              int detail __attribute__((unused))) {
    const uintptr_t difference = bits_of(TRUE_VALUE) ^ bits_of(FALSE_VALUE);
    emit_binary(&c->out, MACHINE_OR, TEMPORARY, general_of(c, call->operands[0]),
                immediate((int64_t)difference));
    conclude_by_comparing(c, call, MACHINE_BRANCH, TEMPORARY, IS_EQUAL, immediate_word(TRUE_VALUE));
}

/* For a predicate that is true of every value with one tag, and that is false of pairs, immediates,
 * records and the kinds up to KIND_SYMBOL. The primitive is asked about the rest. */
static void expand_tag_predicate(compiler *c, const operation *call, unsigned mask, unsigned tag) {
    listing *out = &c->out;
    const machine_register subject = general_of(c, call->operands[0]);
    const path *is_not = fork_path(c, false);
    const path *undecided = fork_path(c, true);
    const machine_label is = new_label(out);
    emit_branch_on_tag(out, subject, mask, IS_EQUAL, tag, is);
    emit_branch_on_tag(out, subject, NUMBER_TAG_MASK, IS_EQUAL, TAG_PAIR, is_not->label);
    emit_branch_on_tag(out, subject, TAG_MASK, IS_UNEQUAL, TAG_OBJECT, undecided->label);
    emit_load(out, TEMPORARY, field_at(subject, -TAG_OBJECT, 1));
    emit_branch_on_tag(out, TEMPORARY, 1, IS_UNEQUAL, 0, is_not->label); /* a record */
    emit_branch(out, TEMPORARY, IS_NOT_ABOVE, immediate((int64_t)header_for(KIND_SYMBOL)),
                is_not->label);
    emit_jump(out, undecided->label);
    emit_label(out, is);
    conclude_both(c, call, true, is_not);
    resume_path(c, undecided);
    call_primitive_in_c(c, call);
}

static void expand_is_procedure(compiler *c, const operation *call,
                                int detail __attribute__((unused))) {
    expand_tag_predicate(c, call, TAG_MASK, TAG_CLOSURE);
}

static void expand_is_number(compiler *c, const operation *call, int has_flonums) {
    const known_type type = type_at(c, call->operands[0]);
    if (type == TYPE_FIXNUM || (type == TYPE_FLONUM && has_flonums != 0)) {
        conclude(c, call, true);
    } else {
        expand_tag_predicate(c, call, has_flonums != 0 ? 1 : NUMBER_TAG_MASK, TAG_FIXNUM);
    }
}

/* ---- Characters ---- */

void compile_character_comparison(compiler *c, const operation *test, int relation) {
    require(c, test->operands[1], of_type(TYPE_CHARACTER), EXIT_PLANNED);
    const machine_register a =
        require_general(c, test->operands[0], of_type(TYPE_CHARACTER), EXIT_PLANNED);
    conclude_by_comparing(c, test, MACHINE_BRANCH, a, (machine_relation)relation,
                          operand_of(c, test->operands[1]));
}

/* The shift leaves zeroes of the tag where a fixnum has its own. */
void compile_character_code(compiler *c, const operation *op) {
    _Static_assert(TAG_CHARACTER >> (CHARACTER_SHIFT - FIXNUM_SHIFT) == TAG_FIXNUM, "see above");
    const machine_register character =
        require_general(c, op->operands[0], of_type(TYPE_CHARACTER), EXIT_PLANNED);
    const machine_register result = result_general(c, op->result);
    emit_binary(&c->out, MACHINE_SHIFT_RIGHT, result, character,
                immediate(CHARACTER_SHIFT - FIXNUM_SHIFT));
    define_general(c, op->result, result, of_type(TYPE_FIXNUM));
}

static void expand_character(compiler *c, const operation *call,
                             int detail __attribute__((unused))) {
    const machine_register scalar =
        require_general(c, call->operands[0], of_type(TYPE_FIXNUM), EXIT_PLANNED);
    const machine_register result = result_general(c, call->result);
    const path *high = fork_path(c, true);
    emit_branch(&c->out, scalar, IS_NOT_BELOW, immediate_word(make_fixnum(FIRST_SURROGATE)),
                high->label);
    emit_binary(&c->out, MACHINE_SHIFT_LEFT, result, scalar,
                immediate(CHARACTER_SHIFT - FIXNUM_SHIFT));
    emit_binary(&c->out, MACHINE_OR, result, result, immediate(TAG_CHARACTER));
    define_general(c, call->result, result, of_type(TYPE_CHARACTER));
    finish_operation(c, call);
    resume_path(c, high);
    call_primitive_in_c(c, call);
}

/* ---- The table ---- */

enum { ANY_COUNT = -1 };

typedef struct {
    const char *name;
    int count;
    void (*expand)(compiler *c, const operation *call, int detail);
    int detail;
} expansion;

/* An instruction's own primitive is here if programs often pass it to a procedure. */
static const expansion expansions[] = {
    {"pair?", 1, expand_type_test, TYPE_PAIR},
    {"symbol?", 1, expand_type_test, TYPE_SYMBOL},
    {"vector?", 1, expand_type_test, TYPE_VECTOR},
    {"string?", 1, expand_type_test, TYPE_STRING},
    {"char?", 1, expand_type_test, TYPE_CHARACTER},
    {"bytevector?", 1, expand_type_test, TYPE_BYTEVECTOR},
    {"fixnum?", 1, expand_type_test, TYPE_FIXNUM},
    {"null?", 1, expand_is_null_or_eof, true},
    {"eof-object?", 1, expand_is_null_or_eof, false},
    {"boolean?", 1, expand_is_boolean, 0},
    {"procedure?", 1, expand_is_procedure, 0},
    {"number?", 1, expand_is_number, true},
    {"real?", 1, expand_is_number, true},
    {"integer?", 1, expand_is_number, false},
    {"exact-integer?", 1, expand_is_number, false},
    {"eq?", 2, expand_same, 0},
    {"eqv?", 2, expand_equivalence, false},
    {"equal?", 2, expand_equivalence, true},
    {"cons", 2, expand_cons, 0},
    {"list", ANY_COUNT, expand_list, 0},
    {"vector", ANY_COUNT, expand_vector, 0},
    {"values", ANY_COUNT, expand_values, 0},
    {"bytevector-length", 1, expand_length, TYPE_BYTEVECTOR},
    {"string-set!", 3, expand_set_element, TYPE_STRING},
    {"char=?", 2, compile_character_comparison, IS_EQUAL},
    {"char<?", 2, compile_character_comparison, IS_LESS},
    {"char>?", 2, compile_character_comparison, IS_GREATER},
    {"char<=?", 2, compile_character_comparison, IS_AT_MOST},
    {"char>=?", 2, compile_character_comparison, IS_AT_LEAST},
    {"integer->char", 1, expand_character, 0},
    {"+", 2, expand_arithmetic, ARITHMETIC_ADD},
    {"-", 2, expand_arithmetic, ARITHMETIC_SUBTRACT},
    {"*", 2, expand_arithmetic, ARITHMETIC_MULTIPLY},
    {"=", 2, expand_comparison, IS_EQUAL},
    {"<", 2, expand_comparison, IS_LESS},
    {">", 2, expand_comparison, IS_GREATER},
    {"positive?", 1, expand_comparison, IS_GREATER},
    {"negative?", 1, expand_comparison, IS_LESS},
    {"truncate-quotient", 2, expand_division, DIVISION_QUOTIENT},
    {"truncate-remainder", 2, expand_division, DIVISION_REMAINDER},
    {"floor-remainder", 2, expand_division, DIVISION_MODULO},
    {"-", 1, expand_sign_change, MACHINE_FLOAT_NEGATE},
    {"abs", 1, expand_sign_change, MACHINE_FLOAT_ABSOLUTE},
    {"square", 1, expand_square, 0},
    {"sqrt", 1, expand_root, 0},
    {"inexact", 1, expand_inexact, 0},
    {"exact->inexact", 1, expand_inexact, 0},
    {"exact", 1, expand_exact, 0},
    {"inexact->exact", 1, expand_exact, 0},
    {"min", 2, expand_extreme, IS_LESS},
    {"max", 2, expand_extreme, IS_GREATER},
    {"even?", 1, expand_parity, IS_EQUAL},
    {"odd?", 1, expand_parity, IS_UNEQUAL},
    {"bitwise-and", 2, expand_bitwise, MACHINE_AND},
    {"bitwise-ior", 2, expand_bitwise, MACHINE_OR},
    {"bitwise-xor", 2, expand_bitwise, MACHINE_XOR},
    {"arithmetic-shift", 2, expand_shift, 0},
};

void compile_primitive_call(compiler *c, const operation *call) {
    size_t length;
    const char *name = name_in_signature(call->primitive, &length);
    if (length > 2 && name[0] == 'c' && strspn(name + 1, "ad") == length - 2 &&
        name[length - 1] == 'r') {
        compile_pair_path(c, call, name + 1, length - 2);
        return;
    }
    for (const expansion *row = expansions; row < expansions + COUNT_OF(expansions); row++) {
        const bool count_suits = row->count == ANY_COUNT ? call->count <= MOST_EXPANDED_ARGUMENTS
                                                         : (int)call->count == row->count;
        if (count_suits && is_primitive_named(call->primitive, row->name)) {
            row->expand(c, call, row->detail);
            return;
        }
    }
    call_primitive_in_c(c, call);
}

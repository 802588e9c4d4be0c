/* Checked loads and stores, constructors, and tests of identity. */
#include "runtime/native/compile/data.h"

#include "runtime/native/compile/objects.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/paths.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"

enum { MOST_INLINED_FIELDS = 64 };

/* ---- Pairs ---- */

void compile_cons(compiler *c, slot_index result, slot_index first, slot_index rest) {
    ensure_tagged(c, first);
    ensure_tagged(c, rest);
    const machine_register made = emit_allocation(c, sizeof(pair));
    copy_slot_to(c, first, MEMBER_AT(made, 0, pair, car));
    copy_slot_to(c, rest, MEMBER_AT(made, 0, pair, cdr));
    define_object(c, result, made, TAG_PAIR, of_type(TYPE_PAIR));
}

static machine_place part_of(machine_register subject, char letter) {
    return letter == 'a' ? MEMBER_AT(subject, TAG_PAIR, pair, car)
                         : MEMBER_AT(subject, TAG_PAIR, pair, cdr);
}

void compile_pair_path(compiler *c, const operation *op, const char *letters, size_t length) {
    machine_register reached =
        require_general(c, op->operands[0], of_type(TYPE_PAIR), EXIT_PLANNED);
    const machine_register result = result_general(c, op->result);
    for (size_t i = length - 1; i > 0; i--) {
        emit_load(&c->out, TEMPORARY, part_of(reached, letters[i]));
        reached = TEMPORARY;
        emit_branch_on_tag(&c->out, reached, TAG_MASK, IS_UNEQUAL, TAG_PAIR,
                           exit_label(c, EXIT_PLANNED));
    }
    emit_load(&c->out, result, part_of(reached, letters[0]));
    define_general(c, op->result, result, of_type(TYPE_UNKNOWN));
}

void compile_set_pair(compiler *c, const operation *op, ptrdiff_t offset) {
    const machine_register subject =
        require_general(c, op->operands[0], of_type(TYPE_PAIR), EXIT_PLANNED);
    emit_slot_set(c, word_at(subject, offset - TAG_PAIR), general_of(c, op->operands[1]));
    define_constant(c, op->result, UNSPECIFIED);
}

/* ---- Vectors, strings and bytevectors, which all begin alike ---- */

_Static_assert(offsetof(vector, length) == offsetof(string, length) &&
                   offsetof(vector, length) == offsetof(bytevector, length),
               "every sequence has its length in the same place");

static machine_place length_of(machine_register sequence) {
    return MEMBER_AT(sequence, TAG_OBJECT, vector, length);
}

void compile_length(compiler *c, const operation *op, known_type type) {
    const machine_register sequence =
        require_general(c, op->operands[0], of_type(type), EXIT_PLANNED);
    const machine_register result = result_general(c, op->result);
    emit_load(&c->out, result, length_of(sequence));
    emit_binary(&c->out, MACHINE_SHIFT_LEFT, result, result, immediate(FIXNUM_SHIFT));
    define_general(c, op->result, result, of_type(TYPE_FIXNUM));
}

/* Checks the first two operands, and gives the element's place. Its index is in a register of its
 * own. A negative index is, without its sign, beyond any length. */
static machine_place element_place(compiler *c, const operation *op, knowledge wanted) {
    const machine_register sequence = require_general(c, op->operands[0], wanted, EXIT_PLANNED);
    require(c, op->operands[1], of_type(TYPE_FIXNUM), EXIT_PLANNED);
    machine_place place =
        wanted.type == TYPE_VECTOR   ? MEMBER_AT(sequence, TAG_OBJECT, vector, items[0])
        : wanted.type == TYPE_STRING ? MEMBER_AT(sequence, TAG_OBJECT, string, characters[0])
                                     : MEMBER_AT(sequence, TAG_OBJECT, bytevector, bytes[0]);
    machine_operand index = operand_of(c, op->operands[1]);
    if (index.general == NO_MACHINE_REGISTER && (uint64_t)index.number <= UINT16_MAX) {
        index.number >>= FIXNUM_SHIFT;
        place.offset += (int32_t)index.number * place.width;
    } else {
        const machine_register tagged = general_of(c, op->operands[1]);
        index = in_register(place.index = fresh_general(c));
        place.shift = (uint8_t)__builtin_ctz(place.width);
        emit_binary(&c->out, MACHINE_SHIFT_SIGNED, place.index, tagged, immediate(FIXNUM_SHIFT));
    }
    emit_branch_on_field(&c->out, length_of(sequence), IS_NOT_ABOVE, index,
                         exit_label(c, EXIT_PLANNED));
    return place;
}

void compile_element(compiler *c, const operation *op, known_type type) {
    const machine_place place = element_place(c, op, of_type(type));
    const machine_register result =
        place.index != NO_MACHINE_REGISTER ? place.index : result_general(c, op->result);
    emit_load(&c->out, result, place);
    if (type == TYPE_STRING) {
        emit_binary(&c->out, MACHINE_SHIFT_LEFT, result, result, immediate(CHARACTER_SHIFT));
        emit_binary(&c->out, MACHINE_OR, result, result, immediate(TAG_CHARACTER));
    } else if (type == TYPE_BYTEVECTOR) {
        emit_binary(&c->out, MACHINE_SHIFT_LEFT, result, result, immediate(FIXNUM_SHIFT));
    }
    define_general(c, op->result, result,
                   of_type(type == TYPE_STRING       ? TYPE_CHARACTER
                           : type == TYPE_BYTEVECTOR ? TYPE_FIXNUM
                                                     : TYPE_UNKNOWN));
}

void compile_set_element(compiler *c, const operation *op, known_type type) {
    const known_type element = type == TYPE_STRING       ? TYPE_CHARACTER
                               : type == TYPE_BYTEVECTOR ? TYPE_FIXNUM
                                                         : TYPE_UNKNOWN;
    const machine_register contents =
        require_general(c, op->operands[2], of_type(element), EXIT_PLANNED);
    const machine_place place = element_place(c, op, mutable_of_type(type));
    if (type == TYPE_VECTOR) {
        emit_slot_set(c, place, contents);
    } else {
        if (type == TYPE_BYTEVECTOR) {
            emit_branch(&c->out, contents, IS_ABOVE, immediate_word(make_fixnum(UINT8_MAX)),
                        exit_label(c, EXIT_PLANNED));
        }
        emit_binary(&c->out, MACHINE_SHIFT_RIGHT, TEMPORARY, contents,
                    immediate(type == TYPE_STRING ? CHARACTER_SHIFT : FIXNUM_SHIFT));
        emit_store(&c->out, place, in_register(TEMPORARY));
    }
    define_constant(c, op->result, UNSPECIFIED);
}

static void tag_arguments(compiler *c, const operation *call) {
    for (uint32_t i = 0; i < call->count; i++) {
        ensure_tagged(c, argument_slot(call, i));
    }
}

void compile_vector_of_arguments(compiler *c, const operation *call, known_type type) {
    tag_arguments(c, call);
    const machine_register made = emit_allocation(c, sizeof(vector) + call->count * sizeof(value));
    emit_store(&c->out, word_at(made, 0), immediate((int64_t)header_for(kind_of_type(type))));
    emit_store(&c->out, MEMBER_AT(made, 0, vector, length), immediate(call->count));
    for (uint32_t i = 0; i < call->count; i++) {
        copy_slot_to(c, argument_slot(call, i), item_of(made, 0, i));
    }
    define_object(c, call->result, made, TAG_OBJECT, mutable_of_type(type));
}

/* ---- Records ---- */

static size_t field_count_of(const record_procedure *procedure) {
    return vector_length(as_record_type(procedure->type)->fields);
}

static machine_place field_of(machine_register object, unsigned tag, size_t index) {
    return word_at(object, (ptrdiff_t)(offsetof(record, fields) + index * sizeof(value)) - tag);
}

bool can_compile_record_call(const record_procedure *callee, uint32_t count) {
    return count == callee->arity && field_count_of(callee) <= MOST_INLINED_FIELDS;
}

static void compile_constructor(compiler *c, const operation *call,
                                const record_procedure *callee) {
    const size_t count = field_count_of(callee);
    tag_arguments(c, call);
    const machine_register made = emit_allocation(c, sizeof(record) + count * sizeof(value));
    emit_store(&c->out, MEMBER_AT(made, 0, record, type), immediate_word(callee->type));
    for (size_t i = 0; callee->arity != count && i < count; i++) {
        emit_store(&c->out, field_of(made, 0, i), immediate_word(FALSE_VALUE));
    }
    for (uint32_t i = 0; i < callee->arity; i++) {
        copy_slot_to(c, argument_slot(call, i), field_of(made, 0, callee->indexes[i]));
    }
    define_object(c, call->result, made, TAG_OBJECT, of_shape(TYPE_RECORD, callee->type));
}

void compile_record_call(compiler *c, const operation *call, const record_procedure *callee) {
    const knowledge wanted = of_shape(TYPE_RECORD, callee->type);
    if (callee->role == RECORD_CONSTRUCTOR) {
        compile_constructor(c, call, callee);
        return;
    }
    if (callee->role == RECORD_PREDICATE) {
        conclude_by_type(c, call, wanted);
        return;
    }
    const machine_place field =
        field_of(require_general(c, call->operands[0], wanted, EXIT_PLANNED), TAG_OBJECT,
                 callee->indexes[0]);
    if (callee->role == RECORD_ACCESSOR) {
        define_loaded(c, call->result, field);
    } else {
        emit_slot_set(c, field, general_of(c, call->operands[1]));
        define_constant(c, call->result, UNSPECIFIED);
    }
}

/* ---- Identity ---- */

void compile_same(compiler *c, const operation *test) {
    const bool swaps = slot_at(c, test->operands[0])->is_constant;
    const slot_index first = test->operands[swaps ? 1 : 0], second = test->operands[swaps ? 0 : 1];
    const slot_state *a = slot_at(c, first), *b = slot_at(c, second);
    if (a->is_constant) {
        conclude(c, test, a->sample == b->sample);
    } else if (is_ruled_out(c, second, a->known)) {
        conclude(c, test, false);
    } else {
        const machine_register left = general_of(c, first);
        conclude_by_comparing(c, test, MACHINE_BRANCH, left, IS_EQUAL, operand_of(c, second));
    }
}

void compare_with_constant(compiler *c, operation *test, value constant) {
    test->operands[1] = scratch_slot(c) + 1;
    define_constant(c, test->operands[1], constant);
    compile_same(c, test);
}

/* Whether the slot's value is known to be equivalent only to itself. */
static bool is_unique(const slot_state *slot, bool is_deep) {
    const known_type type = slot->known.type;
    return type == TYPE_FIXNUM || type == TYPE_CHARACTER || type == TYPE_SYMBOL ||
           type == TYPE_CLOSURE || (type == TYPE_PAIR && !is_deep) ||
           (slot->is_constant && has_tag(slot->sample, TAG_IMMEDIATE));
}

void compile_equivalent(compiler *c, const operation *test, bool is_deep) {
    listing *out = &c->out;
    if (is_unique(slot_at(c, test->operands[0]), is_deep) ||
        is_unique(slot_at(c, test->operands[1]), is_deep)) {
        compile_same(c, test);
        return;
    }
    const machine_register a = general_of(c, test->operands[0]);
    const machine_register b = general_of(c, test->operands[1]);
    const path *different = fork_path(c, false);
    const path *undecided = fork_path(c, true);
    const machine_label same = new_label(out);
    emit_branch(out, a, IS_EQUAL, in_register(b), same);
    emit_branch_on_tag(out, a, NUMBER_TAG_MASK, IS_EQUAL, TAG_FIXNUM, different->label);
    /* Under the narrower mask, an immediate has the tag of a pair. */
    emit_branch_on_tag(out, a, is_deep ? TAG_MASK : NUMBER_TAG_MASK, IS_EQUAL,
                       is_deep ? TAG_IMMEDIATE : TAG_PAIR, different->label);
    emit_branch_on_tag(out, a, TAG_MASK, IS_UNEQUAL, TAG_OBJECT, undecided->label);
    emit_branch_on_kind(out, a, IS_EQUAL, KIND_SYMBOL, different->label);
    emit_jump(out, undecided->label);
    emit_label(out, same);
    conclude_both(c, test, true, different);
    resume_path(c, undecided);
    call_primitive_in_c(c, test);
}

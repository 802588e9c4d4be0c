/* The compiler's dispatch on opcodes. */
#include "runtime/native/compile/clause.h"

#include "runtime/bytecode/feedback.h"
#include "runtime/native/compile/callee.h"
#include "runtime/native/compile/calls.h"
#include "runtime/native/compile/data.h"
#include "runtime/native/compile/loops.h"
#include "runtime/native/compile/numbers.h"
#include "runtime/native/compile/primitives.h"
#include "runtime/native/compile/values.h"
#include "runtime/native/compile/variables.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/paths.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/pair.h"

#define CASE_TEST(name) \
    case OP_IF_##name:  \
    case OP_UNLESS_##name
#define CASE_COMPARISON(name) CASE_TEST(name) : CASE_TEST(name##_SMALL)

static void compile_truth(compiler *c, operation *test) {
    const site *if_true = test->if_true;
    test->if_true = test->if_false;
    test->if_false = if_true;
    compare_with_constant(c, test, FALSE_VALUE);
}

/* clang-format off */
static void compile_test(compiler *c, operation *test, const unit *pc) {
    switch (opcode_at(pc)) {
    CASE_TEST(TRUE):           compile_truth(c, test); break;
    CASE_TEST(PAIR):           conclude_by_type(c, test, of_type(TYPE_PAIR)); break;
    CASE_TEST(SYMBOL):         conclude_by_type(c, test, of_type(TYPE_SYMBOL)); break;
    CASE_TEST(SAME):           compile_same(c, test); break;
    CASE_TEST(CONSTANT):       compare_with_constant(c, test, constant_at(&pc[2])); break;
    CASE_TEST(EQV):            compile_equivalent(c, test, false); break;
    CASE_TEST(SAME_CHARACTER): compile_character_comparison(c, test, IS_EQUAL); break;
    CASE_TEST(ZERO):
    CASE_COMPARISON(EQUAL):    compile_comparison(c, test, IS_EQUAL); break;
    CASE_COMPARISON(LESS):     compile_comparison(c, test, IS_LESS); break;
    CASE_COMPARISON(GREATER):  compile_comparison(c, test, IS_GREATER); break;
    CASE_COMPARISON(AT_MOST):  compile_comparison(c, test, IS_AT_MOST); break;
    CASE_COMPARISON(AT_LEAST): compile_comparison(c, test, IS_AT_LEAST); break;
    default:                   emit_exit(c, EXIT_PLANNED); break;
    }
}

static void compile_inlined_primitive(compiler *c, const operation *op, opcode which) {
    switch (which) {
    case OP_ADD:
    case OP_ADD_SMALL:      compile_arithmetic(c, op, ARITHMETIC_ADD); break;
    case OP_SUBTRACT:
    case OP_SUBTRACT_SMALL: compile_arithmetic(c, op, ARITHMETIC_SUBTRACT); break;
    case OP_MULTIPLY:       compile_arithmetic(c, op, ARITHMETIC_MULTIPLY); break;
    case OP_DIVIDE:         compile_arithmetic(c, op, ARITHMETIC_DIVIDE); break;
    case OP_QUOTIENT:       compile_division(c, op, DIVISION_QUOTIENT); break;
    case OP_REMAINDER:      compile_division(c, op, DIVISION_REMAINDER); break;
    case OP_MODULO:         compile_division(c, op, DIVISION_MODULO); break;
    case OP_CONS:           compile_cons(c, op->result, op->operands[0], op->operands[1]); break;
    case OP_CAR:            compile_pair_path(c, op, "a", 1); break;
    case OP_CDR:            compile_pair_path(c, op, "d", 1); break;
    case OP_CADR:           compile_pair_path(c, op, "ad", 2); break;
    case OP_CDDR:           compile_pair_path(c, op, "dd", 2); break;
    case OP_CAAR:           compile_pair_path(c, op, "aa", 2); break;
    case OP_CDAR:           compile_pair_path(c, op, "da", 2); break;
    case OP_SET_CAR:        compile_set_pair(c, op, offsetof(pair, car)); break;
    case OP_SET_CDR:        compile_set_pair(c, op, offsetof(pair, cdr)); break;
    case OP_VECTOR_LENGTH:  compile_length(c, op, TYPE_VECTOR); break;
    case OP_VECTOR_REF:     compile_element(c, op, TYPE_VECTOR); break;
    case OP_VECTOR_SET:     compile_set_element(c, op, TYPE_VECTOR); break;
    case OP_STRING_LENGTH:  compile_length(c, op, TYPE_STRING); break;
    case OP_STRING_REF:     compile_element(c, op, TYPE_STRING); break;
    case OP_BYTE_REF:       compile_element(c, op, TYPE_BYTEVECTOR); break;
    case OP_BYTE_SET:       compile_set_element(c, op, TYPE_BYTEVECTOR); break;
    case OP_CHARACTER_CODE: compile_character_code(c, op); break;
    default:                emit_exit(c, EXIT_PLANNED); break;
    }
}
/* clang-format on */

static void compile_box(compiler *c, const operation *op) {
    define_constant(c, scratch_slot(c), NIL);
    compile_cons(c, op->result, op->operands[0], scratch_slot(c));
}

static void compile_loop(compiler *c, const site *header) {
    if (!c->state->is_polled) {
        emit_poll(c);
    }
    jump_back(c, header);
}

/* A call from outside the sandbox is left to the interpreter. */
static void compile_sandbox_check(compiler *c, value box) {
    const machine_label outside = exit_label(c, EXIT_PLANNED);
    emit_load(&c->out, TEMPORARY, IN_ACTIVATION(sandbox));
    emit_branch(&c->out, TEMPORARY, IS_UNEQUAL, immediate_word(object_of(box)), outside);
}

/* clang-format off */
static void compile_instruction(compiler *c) {
    const unit *pc = current_instruction(c);
    operation op = decode_operation(c);
    switch (opcode_at(pc)) {
    case OP_MOVE:         copy_slot(c, op.result, op.operands[0]); break;
    case OP_CONSTANT:     define_constant(c, op.result, constant_at(&pc[2])); break;
    case OP_FREE:         compile_free(c, &op, pc[2]); break;
    case OP_GLOBAL:       compile_global(c, &op, constant_at(&pc[2])); break;
    case OP_SET_GLOBAL:
    case OP_DEFINE:       compile_set_global(c, &op, constant_at(&pc[2])); break;
    case OP_BOX:          compile_box(c, &op); break;
    case OP_UNBOX:        compile_unbox(c, &op); break;
    case OP_SET_BOX:      compile_set_box(c, &op); break;
    case OP_CLOSURE:      compile_closure(c, &op, as_code(constant_at(&pc[2])), &pc[2 + WORD_UNITS]); break;
    case OP_PATCH:        compile_patch(c, &op, pc[2]); break;
    case OP_CHECK_VALUES: compile_check_values(c, op.operands[0], pc[2]); break;
    case OP_VALUE:        compile_value(c, &op, pc[3]); break;
    case OP_IN_SANDBOX:   compile_sandbox_check(c, constant_at(&pc[1])); break;
    case OP_JUMP:         go_to_site(c, jump_target(c, pc[1])); break;
    case OP_LOOP:         compile_loop(c, jump_target(c, pc[1])); break;
    case OP_RETURN:       poll_after_work(c); compile_return(c, op.operands[0]); break;
    case OP_JUNCTION:     compile_junction(c); break;
    case OP_RETURNED:     break;
    default:
        if (op.return_address != NULL) {
            compile_call(c, &op, compile_clause);
        } else if (op.if_true != NULL) {
            compile_test(c, &op, pc);
        } else {
            compile_inlined_primitive(c, &op, opcode_at(pc));
        }
    }
    if (op.return_address != NULL) {
        finish_operation(c, &op);
    }
}
/* clang-format on */

void compile_clause(compiler *c) {
    compiled_frame *frame = c->frame;
    const code *body = frame->body;
    const bool is_last = frame->clause == &body->clauses[body->clause_count - 1];
    const site *end = body->sites + body->site_count;
    frame->arrivals = take_memory(c, body->site_count * sizeof(path *));
    frame->headers = take_memory(c, body->site_count * sizeof(loop_header *));
    for (c->site = first_site_of(body, frame->clause);
         c->site < end && (is_last || c->site->offset < frame->clause[1].offset) &&
         !c->inlining_failed;
         c->site++) {
        join_paths(c);
        if (c->is_reachable) {
            unpin_registers(c);
            c->state->work++;
            c->seen = feedback_at(current_instruction(c));
            compile_instruction(c);
        }
        yield_to_collector(c->cx);
    }
    c->is_reachable = false;
}

/* Decodes operations, delivers their results, and falls back on their primitives. */
#include "runtime/native/compile/operation.h"

#include "runtime/native/compile/c-compiler.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/paths.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/primitive.h"
#include "runtime/value/vector.h"
#include "runtime/vm/stack/frame.h"

enum { WORK_OF_C_CALL = 16, LONGEST_LOOKAHEAD = 8, LONGEST_LOOP_SOUGHT = 100 };

static void decode_call(const compiler *c, operation *call, const unit *return_address) {
    call->return_address = return_address;
    call->count = (uint32_t)call_argument_count(return_address);
    call->window = slot_of(c, return_address[CALL_WINDOW_REGISTER]);
    call->is_tail = !opcode_descriptors[opcode_at(current_instruction(c))].goes_on;
    call->result = call->is_tail ? call->window : call->result;
    for (uint32_t i = 0; i < MOST_NAMED_OPERANDS; i++) {
        call->operands[i] = argument_slot(call, i);
    }
}

operation decode_operation(compiler *c) {
    const opcode op = opcode_at(current_instruction(c));
    const unit *operand = current_instruction(c) + 1;
    operation decoded = {.result = scratch_slot(c)};
    for (const char *letter = opcode_descriptors[op].format; *letter != '\0';
         operand += operand_units(*letter++, operand)) {
        if (*letter == 'd') {
            decoded.result = slot_of(c, *operand);
        } else if (*letter == 'r') {
            decoded.operands[decoded.count++] = slot_of(c, *operand);
        } else if (*letter == 'i') {
            define_constant(c, scratch_slot(c) + 1, small_at(operand));
            decoded.operands[decoded.count++] = scratch_slot(c) + 1;
        } else if (*letter == 'j' && op >= OP_IF_TRUE) {
            decoded.if_true = jumps_if_true(op) ? jump_target(c, *operand) : c->site + 1;
            decoded.if_false = jumps_if_true(op) ? c->site + 1 : jump_target(c, *operand);
        } else if (*letter == 'b') {
            decode_call(c, &decoded, operand + 1);
        }
    }
    return decoded;
}

/* ---- Results ---- */

void emit_return(compiler *c) {
    listing *out = &c->out;
    emit_load(out, TEMPORARY, return_address_place());
    /* As junction_word finds it. */
    emit_binary(out, MACHINE_AND, TEMPORARY, TEMPORARY, immediate(-(int64_t)sizeof(void *)));
    emit_load(out, TEMPORARY, word_at(TEMPORARY, sizeof(void *)));
    emit_branch(out, TEMPORARY, IS_EQUAL, immediate(0), c->return_to_interpreter);
    emit_unary(out, MACHINE_RETURN, NO_MACHINE_REGISTER, TEMPORARY);
    c->is_reachable = false;
}

void compile_return(compiler *c, slot_index slot) {
    const slot_index base = c->frame->base;
    if (c->frame->returns != NULL) {
        copy_slot(c, base, slot);
        drop_slots(c, base + 1, UINT32_MAX);
        suspend_path(c, &c->frame->returns->single);
        return;
    }
    if (c->c_caller_type != NULL) {
        c->cx->world->c_compiler->return_to_c_caller(c, c->c_caller_type, slot);
    }
    if (!c->is_reachable) {
        return;
    }
    const slot_state *result = slot_at(c, slot);
    if (result->is_stored && result->general == NO_MACHINE_REGISTER) {
        emit_load(&c->out, 0, home_of_slot(slot));
    } else {
        emit_move(&c->out, 0, operand_of(c, slot));
    }
    emit_return(c);
}

void finish_operation(compiler *c, const operation *op) {
    if (!op->is_tail) {
        go_to_next_site(c);
    } else if (c->is_reachable) {
        compile_return(c, op->result);
    }
}

void conclude(compiler *c, const operation *test, bool truth) {
    if (test->if_true != NULL) {
        go_to_site(c, truth ? test->if_true : test->if_false);
    } else {
        define_constant(c, test->result, make_boolean(truth));
        finish_operation(c, test);
    }
}

void conclude_both(compiler *c, const operation *test, bool truth, const path *other) {
    const bool was_reachable = c->is_reachable;
    conclude(c, test, truth);
    if (was_reachable) {
        resume_path(c, other);
        conclude(c, test, !truth);
    }
}

/* Whether the code at the site soon returns or jumps away, as the end of a loop or the base case of
 * a recursion does. Such code is put out of line. */
static bool is_way_out(const compiler *c, const site *at) {
    for (size_t i = 0; i < LONGEST_LOOKAHEAD; i++) {
        const opcode op = opcode_at(c->frame->body->units + at[i].offset);
        if (!opcode_descriptors[op].goes_on || op >= OP_IF_TRUE || op == OP_RETURNED) {
            return op == OP_RETURN || op == OP_JUMP || op == OP_TAIL_CALL_PRIMITIVE;
        }
    }
    return false;
}

/* Whether the test is a loop's exit, laid out as `do` has it: first the code that follows the loop,
 * and then, at the test's jump target, the body with the jump back. */
static bool is_loop_exit(const compiler *c, const operation *test) {
    const code *body = c->frame->body;
    const site *target = test->if_true != c->site + 1 ? test->if_true : test->if_false;
    const site *end = body->sites + body->site_count;
    if (opcode_descriptors[opcode_at(body->units + target[-1].offset)].goes_on) {
        return false;
    }
    for (const site *at = c->site + 1; at < end && at < c->site + LONGEST_LOOP_SOUGHT; at++) {
        const unit *pc = body->units + at->offset;
        if (opcode_at(pc) == OP_LOOP && pc + (int32_t)pc[1] < current_instruction(c)) {
            return at >= target;
        }
    }
    return false;
}

void conclude_by_comparing(compiler *c, const operation *test, machine_operation kind,
                           machine_register a, machine_relation relation, machine_operand b) {
    const bool next_is_true = test->if_false != c->site + 1;
    const bool falls_through =
        next_is_true !=
        (test->if_true != NULL && (is_way_out(c, c->site + 1) || is_loop_exit(c, test)));
    const path *other = fork_path(c, false);
    if (falls_through && kind == MACHINE_BRANCH) {
        relation = opposite_relation(relation);
    } else if (falls_through) {
        kind = MACHINE_FLOAT_BRANCH_UNLESS;
    }
    emit_comparison(&c->out, kind, a, relation, b, other->label);
    conclude_both(c, test, falls_through, other);
}

void conclude_by_type(compiler *c, const operation *test, knowledge wanted) {
    const slot_index subject = test->operands[0];
    if (is_ruled_out(c, subject, wanted) || implies(slot_at(c, subject)->known, wanted)) {
        conclude(c, test, !is_ruled_out(c, subject, wanted));
        return;
    }
    general_of(c, subject);
    const path *other = fork_path(c, false);
    emit_type_test(c, subject, wanted, other->label);
    conclude_both(c, test, true, other);
}

/* ---- Calls of C ---- */

void save_position(compiler *c, const unit *saved_pc) {
    listing *out = &c->out;
    machine_register fp = FRAME_REGISTER;
    c->inlining_failed = c->inlining_failed || c->frame->hides_owner;
    if (c->frame->base != 0) {
        fp = TEMPORARY;
        emit_binary(out, MACHINE_ADD, fp, FRAME_REGISTER,
                    immediate(home_of_slot(c->frame->base).offset));
    }
    emit_store(out, IN_ACTIVATION(run.saved.fp), in_register(fp));
    emit_store(out, IN_ACTIVATION(run.saved.pc), immediate_word(saved_pc));
}

void note_call_of_c(compiler *c) {
    forget_registers(c);
    c->state->checked_count = 0;
    c->state->work += WORK_OF_C_CALL;
}

void emit_call_of_c(compiler *c, const void *function, const unit *saved_pc) {
    listing *out = &c->out;
    save_position(c, saved_pc);
    emit_load(out, 1, IN_ACTIVATION(entry));
    emit_move(out, 0, immediate_word(function));
    emit_at_label(out, MACHINE_CALL_C, 0);

    /* On a fiber, a foreign call may return on another thread. */
    emit_load(out, TEMPORARY, IN_ACTIVATION(entry));
    emit_load(out, THREAD_REGISTER, MEMBER_AT(TEMPORARY, 0, vm_entry, cx.thread));
    note_call_of_c(c);
}

/* The VM's slow paths look for the callee in the window. */
static machine_label failure_label(compiler *c, const operation *call) {
    const machine_label label = new_label(&c->out);
    fragment *before = begin_labelled(&c->out, SECTION_COLD, label);
    emit_store(&c->out, home_of_slot(call->window), immediate_word(call->primitive));
    emit_jump(&c->out, c->leave);
    c->out.current = before;
    return label;
}

/* A primitive in tail position is the last that its frame does, so the profiler's ticks are due. */
static void sample_before_return(compiler *c) {
    const machine_label back = new_label(&c->out);
    emit_branch_on_field(&c->out, IN_THREAD(request), IS_NOT_BELOW, immediate(FOSTER_REQUEST_USER),
                         shared_detour_label(c, c->sample_data, back));
    emit_label(&c->out, back);
}

void call_primitive_in_c(compiler *c, const operation *op) {
    const unit *instruction = current_instruction(c);
    const bool is_call = op->return_address != NULL;
    const value callee =
        is_call ? op->primitive
                : vector_ref(root_get(c->cx, ROOT_INLINED_PRIMITIVES), opcode_at(instruction));
    const slot_index first = is_call ? argument_slot(op, 0) : scratch_slot(c);
    emit_poll(c); /* each return of a deep recursion may call a slow primitive */
    require_floating(c);
    for (slot_index i = 0; i < scratch_slot(c); i++) {
        store_slot(c, i);
    }
    for (uint32_t i = 0; !is_call && i < op->count; i++) {
        copy_slot_to(c, op->operands[i], home_of_slot(first + i));
    }
    emit_binary(&c->out, MACHINE_ADD, 2, FRAME_REGISTER, immediate(home_of_slot(first).offset));
    emit_move(&c->out, 3, immediate(op->count));
    emit_call_of_c(c, (const void *)as_primitive(callee)->function,
                   is_call ? op->return_address : instruction + 1);
    const machine_label failed = is_call ? failure_label(c, op) : c->leave;
    emit_branch(&c->out, 0, IS_EQUAL, immediate_word(FAILED), failed);
    emit_branch(&c->out, 0, IS_EQUAL, immediate_word(CONTROLLING), failed);
    if (op->if_true != NULL) {
        conclude_by_comparing(c, op, MACHINE_BRANCH, 0, IS_UNEQUAL, immediate_word(FALSE_VALUE));
        return;
    }
    if (op->is_tail) {
        sample_before_return(c);
    }
    define_general(c, op->result, 0, of_type(TYPE_UNKNOWN));
    finish_operation(c, op);
}

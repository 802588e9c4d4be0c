/* Chooses whether to expand, inline or make a call, and makes it. */
#include "runtime/native/compile/calls.h"

#include "runtime/native/compile/c-compiler.h"
#include "runtime/native/compile/convention.h"
#include "runtime/native/compile/data.h"
#include "runtime/native/compile/loops.h"
#include "runtime/native/compile/primitives.h"
#include "runtime/native/compile/values.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/paths.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/primitive.h"
#include "runtime/vm/stack/frame.h"

enum { LONGEST_REST_LIST = 8 };

/* ---- Calls of the procedure itself ---- */

static void loop_to_start(compiler *c, const operation *call, const expected_callee *target,
                          const clause *chosen) {
    if (!c->state->is_polled) {
        emit_poll(c);
    }
    poll_after_work(c);
    check_callee(c, target);
    build_rest_list(c, call, chosen);
    const uint32_t count =
        fill_window(c, call, target, chosen, needs_closure(target->body, chosen));
    drop_slots(c, argument_slot(call, count), UINT32_MAX);
    move_window_down(c, call, count);
    if (c->is_reachable) {
        jump_back(c, first_site_of(target->body, chosen));
    }
}

static void call_directly(compiler *c, const operation *call, const expected_callee *target,
                          const clause *chosen) {
    if (!prepare_call(c, call)) {
        return;
    }
    check_callee(c, target);
    build_rest_list(c, call, chosen);
    const uint32_t count = fill_window(c, call, target, chosen, needs_closure(c->owner, chosen));
    emit_call(c, call, count, (call_target){true, c->ways_in[chosen - c->owner->clauses]}, NULL, 0);
}

/* ---- Calls of any procedure ---- */

static slot_index target_slot(const compiler *c) {
    return scratch_slot(c) + 2;
}

/* Loads a way in of the closure's code, and branches if it has none. Unless `expected` is negative,
 * the field at `check` in the code must first be equal to it. */
static void find_way_in(compiler *c, machine_register closure_register, machine_register address,
                        size_t way_in, size_t check, int64_t expected, machine_label otherwise) {
    listing *out = &c->out;
    emit_branch_on_tag(out, closure_register, TAG_MASK, IS_UNEQUAL, TAG_CLOSURE, otherwise);
    emit_load(out, address, word_at(closure_register, -TAG_CLOSURE));
    if (expected >= 0) {
        emit_branch_on_field(out, field_at(address, (ptrdiff_t)check, sizeof(uint32_t)), IS_UNEQUAL,
                             immediate(expected), otherwise);
    }
    emit_load(out, address, word_at(address, (ptrdiff_t)way_in));
    emit_branch(out, address, IS_EQUAL, immediate(0), otherwise);
    define_general(c, target_slot(c), address, of_type(TYPE_UNKNOWN));
}

/* With a clause, the caller builds the rest list that it expects the callee to want. */
static void call_unknown(compiler *c, const operation *call, const expected_callee *target,
                         const clause *with_rest) {
    const clause plain = {.required = call->count};
    const clause *shape = with_rest != NULL ? with_rest : &plain;
    if (!prepare_call(c, call)) {
        return;
    }
    build_rest_list(c, call, shape);
    unpin_registers(c);
    load_callee(c, target);
    const machine_register procedure = general_of(c, target->slot);
    const machine_register address = fresh_general(c);
    const path *slow = fork_path(c, true);
    if (with_rest != NULL) {
        find_way_in(c, procedure, address, offsetof(code, native.way_in_with_rest),
                    offsetof(code, native.required_before_rest), with_rest->required, slow->label);
    } else {
        const size_t index = way_in_index(call->count);
        find_way_in(c, procedure, address, offsetof(code, native.ways_in) + index * sizeof(void *),
                    offsetof(code, arity), index == NATIVE_WAYS_IN - 1 ? (int64_t)call->count : -1,
                    slow->label);
    }
    const uint32_t count = fill_window(c, call, target, shape, true);
    emit_call(c, call, count, (call_target){false, target_slot(c)}, slow, target->slot);
}

static void call_closure(compiler *c, const operation *call, const expected_callee *target,
                         clause_compiler *compile_clause) {
    const code *body = target->body;
    const clause *chosen = clause_for(body, call->count);
    if (chosen == NULL || call->count - chosen->required > LONGEST_REST_LIST) {
        call_unknown(c, call, target, NULL);
    } else if (call->is_tail && chosen == c->frame->clause && can_check(c, target)) {
        loop_to_start(c, call, target, chosen);
    } else if (body == c->owner && can_check(c, target)) {
        call_directly(c, call, target, chosen);
    } else if (!try_inlining(c, call, target, chosen, compile_clause)) {
        call_unknown(c, call, target, chosen->has_rest && body->clause_count == 1 ? chosen : NULL);
    }
}

/* As the interpreter does for OP_TAIL_CALL_BUILTIN. */
static void note_replaced_frame(compiler *c) {
    listing *out = &c->out;
    const machine_register top = fresh_general(c);
    emit_store(out, IN_ACTIVATION(is_modified), immediate(true));
    emit_store(out, IN_ACTIVATION(state.trace.replaced.body), immediate_word(c->frame->body));
    emit_store(out, IN_ACTIVATION(state.trace.replaced.instruction),
               immediate_word(current_instruction(c)));
    if (c->frame->base == 0) {
        emit_load(out, TEMPORARY, return_address_place());
        emit_store(out, IN_ACTIVATION(state.trace.replaced.return_address), in_register(TEMPORARY));
    } else {
        copy_slot_to(c, c->frame->base + SLOT_RETURN_ADDRESS,
                     IN_ACTIVATION(state.trace.replaced.return_address));
    }
    emit_load(out, TEMPORARY, IN_ACTIVATION(state.continuation.below.segment));
    emit_load(out, top, IN_ACTIVATION(state.continuation.below.top));
    emit_binary(out, MACHINE_ADD, TEMPORARY, TEMPORARY, in_register(top));
    emit_binary(out, MACHINE_XOR, TEMPORARY, TEMPORARY, immediate(-1));
    emit_store(out, IN_ACTIVATION(state.trace.replaced.below), in_register(TEMPORARY));
    unpin_registers(c);
}

void compile_call(compiler *c, operation *call, clause_compiler *compile_clause) {
    const expected_callee target = find_callee(c, call);
    call->received_count = announce_receiver(c, call);
    if (opcode_at(current_instruction(c)) == OP_TAIL_CALL_BUILTIN) {
        note_replaced_frame(c);
    }
    const bool is_primitive = primitive_accepts(target.sample, call->count);
    if (target.body != NULL) {
        call_closure(c, call, &target, compile_clause);
        return;
    }
    if (c->cx->world->c_compiler->compile_call(c, call, &target)) {
        return;
    }
    if (is_primitive && !is_controlling(target.sample)) {
        check_callee(c, &target);
        call->primitive = target.sample;
        compile_primitive_call(c, call);
    } else if (is_kind(target.sample, KIND_RECORD_PROCEDURE) &&
               can_compile_record_call(object_of(target.sample), call->count)) {
        check_callee(c, &target);
        compile_record_call(c, call, object_of(target.sample));
    } else if (is_primitive && target.variable == NULL && slot_at(c, target.slot)->is_constant) {
        emit_call_through_c(c, call, target.slot);
    } else {
        call_unknown(c, call, &target, NULL);
    }
}

/* Emits the two sides of a call between procedures. */
#include "runtime/native/compile/convention.h"

#include "runtime/bytecode/junction.h"
#include "runtime/native/compile/c-compiler.h"
#include "runtime/native/compile/loops.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/conform.h"
#include "runtime/native/state/paths.h"
#include "runtime/native/state/slots.h"
#include "runtime/vm/stack/stack.h"

enum {
    REGISTER_ARGUMENTS = 5,
    TARGET_REGISTER = REGISTER_ARGUMENTS + 1,
    LARGEST_SMALL_FRAME = STACK_SLACK / 2
};

slot_index slot_limit_of(const code *body) {
    return STACK_SLACK + (body->frame_size > LARGEST_SMALL_FRAME ? body->frame_size : 0);
}

static void branch_if_no_room(compiler *c, machine_label otherwise) {
    emit_binary(&c->out, MACHINE_ADD, TEMPORARY, FRAME_REGISTER,
                immediate(home_of_slot(c->owner->frame_size).offset));
    emit_branch_on_field(&c->out, IN_ACTIVATION(limit), IS_BELOW, in_register(TEMPORARY),
                         otherwise);
    c->state->room = c->owner->frame_size;
}

/* ---- The callee ---- */

static void publish_way_in(compiler *c, const clause *which, machine_label label) {
    native_state *state = (native_state *)&c->owner->native;
    const uint32_t count = which->required;
    if (which->has_rest && c->owner->clause_count == 1) {
        publish(c, (const void **)&state->way_in_with_rest, label);
    } else if (!which->has_rest && clause_for(c->owner, count) == which &&
               (count < NATIVE_WAYS_IN - 1 || count == c->owner->arity)) {
        publish(c, (const void **)&state->ways_in[way_in_index(count)], label);
    }
}

static void begin_way_in(compiler *c, machine_operation kind, machine_label label) {
    begin_fragment(&c->out);
    place_fragment(&c->out, c->out.current, SECTION_HOT);
    emit_at_label(&c->out, kind, label);
    restore_state(c, &(const frame_state){0});
    c->is_reachable = true;
    c->is_cold = false;
}

static void finish_way_in(compiler *c, value sample) {
    learn(c, SLOT_PROCEDURE, of_shape(TYPE_CLOSURE, object_value(c->owner)));
    slot_at(c, SLOT_PROCEDURE)->sample = sample;
    drop_dead_slots(c, c->site);
}

void compile_way_in(compiler *c, const clause *which, value sample) {
    const machine_label label = c->ways_in[which - c->owner->clauses];
    const slot_index count = (slot_index)window_size(which->required + which->has_rest);
    begin_way_in(c, MACHINE_WAY_IN, label);
    publish_way_in(c, which, label);
    for (slot_index i = 0; i < count; i++) {
        if (i <= REGISTER_ARGUMENTS) {
            define_general(c, i, (machine_register)i, of_type(TYPE_UNKNOWN));
        } else {
            define_stored(c, i);
        }
    }
    finish_way_in(c, sample);
    if (c->owner->frame_size > LARGEST_SMALL_FRAME) {
        const exit_record request = {.handler = leave_for_room, .size = count};
        branch_if_no_room(c, detour_label(c, &request, c->leave));
    }
}

void compile_way_in_from_c(compiler *c, value sample) {
    listing *out = &c->out;
    const machine_label label = new_label(out);
    const machine_label declined = new_label(out);
    begin_labelled(out, SECTION_COLD, declined);
    emit_store(out, IN_ACTIVATION(run.saved.fp), in_register(FRAME_REGISTER));
    emit_move(out, 0, immediate_word(DECLINING));
    emit_jump(out, c->leave);

    begin_way_in(c, MACHINE_LABEL, label);
    publish(c, (const void **)&c->owner->native.way_in_from_c, label);
    define_stored(c, SLOT_PROCEDURE);
    c->cx->world->c_compiler->receive_arguments(c, c->c_caller_type, declined);
    finish_way_in(c, sample);
}

/* ---- The caller ---- */

static bool is_live_after(const compiler *c, const operation *call, slot_index slot) {
    return !call->is_tail &&
           (slot == SLOT_PROCEDURE ||
            (slot != call->result && is_live(c->frame->body, c->site[1].live, slot)));
}

static call_ending *ending_at_site(const compiler *c) {
    return &c->call_endings[c->site - c->owner->sites];
}

bool prepare_call(compiler *c, const operation *call) {
    if (c->frame->depth > 0) {
        c->inlining_failed = true;
        c->is_reachable = false;
        return false;
    }
    if (c->c_caller_type != NULL && !call->is_tail && !ending_at_site(c)->has_return_point) {
        emit_exit(c, EXIT_MISS); /* the callee would return to the interpreter, and no one notice */
        return false;
    }
    for (slot_index i = 0; i < c->state->size; i++) {
        if (i < call->window && is_live_after(c, call, i)) {
            store_slot(c, i);
        } else {
            ensure_tagged(c, i);
        }
        slot_at(c, i)->floating = NO_MACHINE_REGISTER; /* or a copy might have to be boxed again */
    }
    if (!c->state->is_polled) {
        emit_poll(c);
    }
    poll_after_work(c);
    if (!call->is_tail && c->state->room < call->window) {
        branch_if_no_room(c, exit_label(c, EXIT_PLANNED));
    }
    return true;
}

void move_window_down(compiler *c, const operation *call, uint32_t count) {
    const slot_index base = c->frame->base;
    for (slot_index i = base + 1; i < call->window; i++) {
        const bool stays = i - base <= count &&
                           slot_at(c, i)->identity == slot_at(c, call->window + i - base)->identity;
        if (!stays) {
            drop_slots(c, i, i + 1);
        }
    }
    for (slot_index i = 0; i <= count; i++) {
        if (slot_at(c, call->window + i)->identity != 0) {
            unpin_registers(c);
            copy_slot(c, base + i, call->window + i);
            drop_slots(c, call->window + i, call->window + i + 1);
        }
    }
}

/* Puts the values of the frame at `callee` where a way in expects them, and stores all others. */
static void pass_arguments(compiler *c, slot_index callee, uint32_t count, call_target target) {
    frame_state *wanted = copy_state(c);
    wanted->is_floating = false;
    for (slot_index i = 0; i < wanted->size; i++) {
        slot_state *slot = &wanted->slots[i];
        machine_register general = NO_MACHINE_REGISTER;
        if (!target.is_label && i == target.where) {
            general = TARGET_REGISTER;
        } else if (i >= callee && i - callee <= count && i - callee <= REGISTER_ARGUMENTS) {
            general = (machine_register)(i - callee);
        }
        *slot = (slot_state){.identity = slot->identity,
                             .general = general,
                             .floating = NO_MACHINE_REGISTER,
                             .is_stored = general == NO_MACHINE_REGISTER,
                             .sample = slot->sample};
    }
    conform(c, wanted);
}

static void emit_transfer(compiler *c, machine_operation kind, call_target target) {
    emit(&c->out,
         (machine_instruction){.operation = kind,
                               .a = target.is_label ? NO_MACHINE_REGISTER : TARGET_REGISTER,
                               .label = target.is_label ? target.where : 0});
}

/* Emits the code that a callee returns to, with the label `restored` where the frame register has
 * been restored. The interpreter may have made the frame that returns there. */
static void emit_return_point(compiler *c, const operation *call, machine_label restored) {
    const machine_label returned = new_label(&c->out);
    emit_label(&c->out, returned);
    if (c->c_caller_type == NULL) {
        publish(c, junction_word(call->return_address), returned);
        ending_at_site(c)->has_return_point = true;
    }
    emit_binary(&c->out, MACHINE_SUBTRACT, FRAME_REGISTER, FRAME_REGISTER,
                immediate(home_of_slot(call->window).offset));
    emit_label(&c->out, restored);
    assume_nothing_at(c, c->site + 1);
    define_general(c, call->result, 0, of_type(TYPE_UNKNOWN));
    c->state->is_polled = true;
    c->state->room = call->window;
    c->is_reachable = true;
    go_to_next_site(c);
}

/* Calls the VM's routine. If that has a result, the path goes to `restored`, or returns it. The
 * code that is emitted next follows a CALL that leads onward, so a return is predicted to go there.
 */
static void call_through_routine(compiler *c, const operation *call, slot_index callee,
                                 machine_label restored) {
    listing *out = &c->out;
    for (slot_index i = 0; i < scratch_slot(c); i++) {
        store_slot(c, i);
    }
    emit_move(out, 2, operand_of(c, callee));
    emit_move(out, 3, immediate_word(c->owner));
    emit_call_of_c(c, (const void *)(call->is_tail ? c->routines->tail_call : c->routines->call),
                   call->return_address);
    if (call->is_tail) {
        emit_branch(out, 0, IS_EQUAL, immediate_word(CONTROLLING), c->onward);
        emit_return(c);
    } else {
        emit_branch(out, 0, IS_UNEQUAL, immediate_word(CONTROLLING), restored);
        emit_at_label(out, MACHINE_CALL, c->onward_way_in);
        c->is_reachable = false;
    }
}

void emit_call_through_c(compiler *c, const operation *call, slot_index callee) {
    const machine_label restored = new_label(&c->out);
    if (!prepare_call(c, call)) {
        return;
    }
    call_through_routine(c, call, callee, restored);
    if (!call->is_tail) {
        emit_return_point(c, call, restored);
    }
}

static void drop_scratch_but(compiler *c, slot_index first, call_target target) {
    for (slot_index i = first; i < scratch_slot(c) + SCRATCH_SLOTS; i++) {
        if (target.is_label || i != target.where) {
            drop_slots(c, i, i + 1);
        }
    }
}

/* A callee returns to just one place for each site. So the second copy of a clause jumps to the
 * first one's call, or the return would not come back to the CALL that predicts it. Gives the label
 * that follows the return. */
static machine_label emit_call_ending(compiler *c, const operation *call, call_target target) {
    listing *out = &c->out;
    call_ending *ending = ending_at_site(c);
    if (ending->is_emitted && ending->target.is_label == target.is_label &&
        ending->target.where == target.where) {
        emit_jump(out, ending->start);
        return ending->restored;
    }
    *ending = (call_ending){ending->has_return_point, true, target, new_label(out), new_label(out)};
    emit_label(out, ending->start);
    emit_store(out, home_of_slot(call->window + SLOT_RETURN_ADDRESS),
               immediate_word(call->return_address));
    emit_binary(out, MACHINE_ADD, FRAME_REGISTER, FRAME_REGISTER,
                immediate(home_of_slot(call->window).offset));
    emit_transfer(c, MACHINE_CALL, target);
    emit_return_point(c, call, ending->restored);
    return ending->restored;
}

void emit_call(compiler *c, const operation *call, uint32_t count, call_target target,
               const path *slow, slot_index callee) {
    machine_label restored = 0;
    c->is_between_frames = true;
    drop_scratch_but(c, argument_slot(call, count), target);
    if (call->is_tail) {
        const bool has_closure = slot_at(c, call->window)->identity != 0;
        move_window_down(c, call, count);
        drop_slots(c, SLOT_PROCEDURE, has_closure ? SLOT_PROCEDURE : SLOT_FIRST_ARGUMENT);
        pass_arguments(c, 0, count, target);
        emit_transfer(c, MACHINE_TAIL_CALL, target);
    } else {
        for (slot_index i = 0; i < call->window; i++) {
            drop_slots(c, i, is_live_after(c, call, i) ? i : i + 1);
        }
        pass_arguments(c, call->window, count, target);
        restored = emit_call_ending(c, call, target);
    }
    c->is_reachable = c->is_between_frames = false;
    if (slow != NULL) {
        resume_path(c, slow);
        call_through_routine(c, call, callee, restored);
        emit_jump(&c->out, c->leave); /* no return comes here, but a fragment must not run on */
    }
}

/* ---- The ways out ---- */

static void emit_onward(compiler *c) {
    listing *out = &c->out;
    begin_fragment(out);
    place_fragment(out, out->current, SECTION_COLD);
    emit_at_label(out, MACHINE_WAY_IN, c->onward_way_in);
    emit_label(out, c->onward);
    emit_load(out, TEMPORARY, IN_ACTIVATION(entry));
    emit_load(out, ACTIVATION_REGISTER, MEMBER_AT(TEMPORARY, 0, vm_entry, current));
    emit_load(out, TEMPORARY, MEMBER_AT(TEMPORARY, 0, vm_entry, onward));
    emit_move(out, 0, immediate_word(STEPPING));
    emit_branch(out, TEMPORARY, IS_EQUAL, immediate(0), c->leave);
    emit_load(out, FRAME_REGISTER, IN_ACTIVATION(run.saved.fp));
    emit_load(out, 0, home_of_slot(SLOT_PROCEDURE));
    emit_unary(out, MACHINE_JUMP_TO, NO_MACHINE_REGISTER, TEMPORARY);
}

/* With frames in the heap, the return is most likely to the first of those. */
static void emit_return_to_interpreter(compiler *c) {
    listing *out = &c->out;
    begin_labelled(out, SECTION_COLD, c->return_to_interpreter);
    emit_store(out, IN_ACTIVATION(run.saved.fp), in_register(FRAME_REGISTER));
    const machine_label captured = new_label(out);
    emit_branch_on_field(out, IN_ACTIVATION(state.continuation.below.segment), IS_UNEQUAL,
                         immediate(0), captured);
    emit_label(out, c->leave);
    emit_at_label(out, MACHINE_LEAVE, 0);
    emit_label(out, captured);
    emit_load(out, 1, IN_ACTIVATION(entry));
    emit_move(out, 2, in_register(0));
    emit_move(out, 3, immediate_word(c->owner));
    emit_move(out, 0, immediate_word((const void *)c->routines->return_value));
    emit_at_label(out, MACHINE_CALL_C, 0);
    emit_jump(out, c->onward);
}

void emit_ways_out(compiler *c) {
    c->leave = new_label(&c->out);
    c->onward = new_label(&c->out);
    c->onward_way_in = new_label(&c->out);
    c->return_to_interpreter = new_label(&c->out);
    emit_return_to_interpreter(c);
    emit_onward(c);
}

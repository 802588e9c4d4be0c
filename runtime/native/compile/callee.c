/* Guesses a callee from its sample, checks the guess, and fills the window. */
#include "runtime/native/compile/callee.h"

#include "runtime/bytecode/call-samples.h"
#include "runtime/bytecode/feedback.h"
#include "runtime/native/compile/objects.h"
#include "runtime/native/compile/variables.h"
#include "runtime/native/exit/versions.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/samples.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/cell.h"
#include "runtime/vm/stack/frame.h"

/* A top-level variable gets a second chance, and more while its changes are as far apart as a
 * person's redefinitions are. So does a procedure in C, since its expansion may have been what
 * missed. */
bool is_worth_guessing(const compiler *c, const expected_callee *found) {
    if (found->variable != NULL && c->owner->native.had_lasted && c->version < LAST_VERSION / 2) {
        return true;
    }
    const bool has_second_chance = found->variable != NULL ||
                                   is_kind(found->sample, KIND_PRIMITIVE) ||
                                   is_kind(found->sample, KIND_NATIVE);
    return may_guess(c) && (c->seen & (has_second_chance ? SEEN_SECOND_MISS : SEEN_MISS)) == 0;
}

static value sampled_callee(const compiler *c, const operation *call) {
    const value seen = call_sample_at(c->frame->body, call->return_address);
    return is_procedure(seen) ? sample_of(c, seen) : NULL;
}

expected_callee find_callee(compiler *c, const operation *call) {
    const unit *pc = current_instruction(c);
    const opcode op = opcode_at(pc);
    expected_callee found = {.slot = scratch_slot(c)};
    bool is_certain = true;
    if (op == OP_CALL || op == OP_TAIL_CALL) {
        found.slot = slot_of(c, pc[1]);
        const slot_state *slot = slot_at(c, found.slot);
        found.sample = slot->sample != NULL ? slot->sample : sampled_callee(c, call);
        found.body = slot->known.type == TYPE_CLOSURE && slot->known.shape != NULL
                         ? as_code(slot->known.shape)
                         : NULL;
        is_certain = slot->is_constant;
    } else if (op == OP_CALL_PRIMITIVE || op == OP_TAIL_CALL_PRIMITIVE) {
        found.sample = constant_at(&pc[1]);
        define_constant(c, found.slot, found.sample);
    } else {
        found.variable = called_cell(call->return_address);
        found.sample = sample_of_variable(c, found.variable);
        is_certain = as_cell(found.variable)->sealed;
    }
    if (!is_certain && !is_worth_guessing(c, &found)) {
        found.sample = NULL;
    }
    if (found.body == NULL && is_closure(found.sample)) {
        found.body = as_closure(found.sample)->code;
    }
    return found;
}

bool can_check(const compiler *c, const expected_callee *target) {
    return (target->variable == NULL || vector_length(target->body->captured) == 0) &&
           (target->body == c->owner || holds_little(target->body));
}

void check_callee(compiler *c, const expected_callee *target) {
    if (target->variable != NULL) {
        require_variable(c, target->slot, target->variable, target->sample);
    } else if (target->body != NULL) {
        keep_with_code(c, object_value(target->body));
        require(c, target->slot, of_shape(TYPE_CLOSURE, object_value(target->body)), EXIT_MISS);
    } else if (!slot_at(c, target->slot)->is_constant) {
        keep_with_code(c, target->sample);
        require_constant(c, target->slot, target->sample, EXIT_MISS);
    }
    unpin_registers(c);
}

void load_callee(compiler *c, const expected_callee *target) {
    if (target->variable != NULL) {
        load_variable_contents(c, target->slot, target->variable);
    }
}

static slot_index rest_list_slot(const compiler *c) {
    return scratch_slot(c) + 1;
}

void build_rest_list(compiler *c, const operation *call, const clause *chosen) {
    if (chosen->has_rest) {
        emit_list(c, rest_list_slot(c), argument_slot(call, chosen->required),
                  call->count - chosen->required);
    }
}

uint32_t fill_window(compiler *c, const operation *call, const expected_callee *target,
                     const clause *chosen, bool with_closure) {
    const uint32_t count = chosen->required + chosen->has_rest;
    unpin_registers(c);
    if (with_closure) {
        copy_slot(c, call->window, target->slot);
    }
    if (chosen->has_rest) {
        copy_slot(c, argument_slot(call, chosen->required), rest_list_slot(c));
    }
    return count;
}

const site *first_site_of(const code *body, const clause *which) {
    return site_at(body, body->units + which->offset);
}

bool needs_closure(const code *body, const clause *which) {
    return is_live(body, first_site_of(body, which)->live, SLOT_PROCEDURE);
}

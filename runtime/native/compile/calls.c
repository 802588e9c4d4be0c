/* Guesses a call's callee, checks the guess, and expands, inlines or makes the call. */
#include "runtime/native/compile/calls.h"

#include "runtime/bytecode/feedback.h"
#include "runtime/native/compile/convention.h"
#include "runtime/native/compile/data.h"
#include "runtime/native/compile/loops.h"
#include "runtime/native/compile/objects.h"
#include "runtime/native/compile/primitives.h"
#include "runtime/native/compile/values.h"
#include "runtime/native/compile/variables.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/conform.h"
#include "runtime/native/state/paths.h"
#include "runtime/native/state/samples.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/cell.h"
#include "runtime/value/mix.h"
#include "runtime/value/primitive.h"
#include "runtime/vm/stack/frame.h"

enum {
    LARGEST_INLINED_CLAUSE = 80, /* in instructions, as is the next */
    MOST_INLINED = 1500,         /* in one procedure, failed attempts included */
    DEEPEST_INLINING = 4,
    LONGEST_REST_LIST = 8
};

/* ---- The callee ---- */

typedef struct {
    value variable;   /* the cell that the call names, or NULL */
    slot_index slot;  /* where the callee is; for a variable, once it has been loaded or checked */
    value sample;     /* what it is taken to be, or NULL */
    const code *body; /* its code, if it is taken to be a closure; there may be no sample */
} callee;

static callee find_callee(compiler *c, const operation *call) {
    const unit *pc = current_instruction(c);
    const opcode op = opcode_at(pc);
    const unsigned seen = c->seen;
    callee found = {.slot = scratch_slot(c)};
    bool is_certain = true;
    if (op == OP_CALL || op == OP_TAIL_CALL) {
        found.slot = slot_of(c, pc[1]);
        const slot_state *slot = slot_at(c, found.slot);
        found.sample = slot->sample;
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
    /* A primitive's expansion may have been what missed, so that gets a second chance. */
    const unsigned too_often = is_kind(found.sample, KIND_PRIMITIVE) ? SEEN_SECOND_MISS : SEEN_MISS;
    if (!is_certain && (!may_guess(c) || (seen & too_often) != 0)) {
        found.sample = NULL;
    }
    if (found.body == NULL && is_closure(found.sample)) {
        found.body = as_closure(found.sample)->code;
    }
    return found;
}

/* Checking a variable's value keeps that value alive after a redefinition. So that is not done for
 * a closure with free variables, which might lead to any amount of data. */
static bool can_check(const callee *target) {
    return target->variable == NULL || target->body == NULL ||
           vector_length(target->body->captured) == 0;
}

static void check_callee(compiler *c, const callee *target) {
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

static void load_callee(compiler *c, const callee *target) {
    if (target->variable != NULL) {
        load_variable_contents(c, target->slot, target->variable);
    }
}

/* ---- The window ---- */

static slot_index rest_list_slot(const compiler *c) {
    return scratch_slot(c) + 1;
}

/* Builds the clause's rest list, if it has one, aside from the window. So an exit is still possible
 * afterwards; but not a safepoint, which would not find the list. */
static void build_rest_list(compiler *c, const operation *call, const clause *chosen) {
    if (chosen->has_rest) {
        emit_list(c, rest_list_slot(c), argument_slot(call, chosen->required),
                  call->count - chosen->required);
    }
}

/* Makes the window the callee's frame, and gives the count of its parameters. */
static uint32_t fill_window(compiler *c, const operation *call, const callee *target,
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

static const site *first_site_of(const code *body, const clause *which) {
    return site_at(body, body->units + which->offset);
}

static bool needs_closure(const code *body, const clause *which) {
    return is_live(body, first_site_of(body, which)->live, SLOT_PROCEDURE);
}

/* ---- Calls of the procedure itself ---- */

static void loop_to_start(compiler *c, const operation *call, const callee *target,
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

static void call_directly(compiler *c, const operation *call, const callee *target,
                          const clause *chosen) {
    if (!prepare_call(c, call)) {
        return;
    }
    check_callee(c, target);
    build_rest_list(c, call, chosen);
    const uint32_t count = fill_window(c, call, target, chosen, needs_closure(c->owner, chosen));
    emit_call(c, call, count, (call_target){true, c->ways_in[chosen - c->owner->clauses]}, NULL, 0);
}

/* ---- Inlining ----
 * Only a leaf is inlined: a procedure whose own calls are all expanded or inlined. If it called
 * out, the return would come to its own machine code and not to this copy. The way to find out is
 * to try, and to go back if that fails. */

static uint32_t length_of_clause(const code *body, const clause *which) {
    const site *end = which + 1 < body->clauses + body->clause_count
                          ? first_site_of(body, which + 1)
                          : body->sites + body->site_count;
    return (uint32_t)(end - first_site_of(body, which));
}

static bool may_inline(const compiler *c, const operation *call, const code *body,
                       const clause *chosen) {
    const slot_index base = call->is_tail ? c->frame->base : call->window;
    return body != c->frame->body && body != c->owner && c->frame->depth < DEEPEST_INLINING &&
           length_of_clause(body, chosen) <= LARGEST_INLINED_CLAUSE &&
           c->inlined_sites < MOST_INLINED &&
           base + body->frame_size + SCRATCH_SLOTS <= c->slot_limit;
}

static void enter_inlined_frame(compiler *c, const operation *call, uint32_t count) {
    drop_slots(c, argument_slot(call, count), UINT32_MAX);
    if (call->is_tail) {
        move_window_down(c, call, count);
        return;
    }
    const slot_index base = c->frame->base;
    for (slot_index i = base + SLOT_FIRST_ARGUMENT; i < call->window; i++) {
        if (i == call->result || !is_live(c->frame->body, c->site[1].live, i - base)) {
            drop_slots(c, i, i + 1);
        }
    }
    define_address(c, call->window + SLOT_RETURN_ADDRESS, call->return_address);
}

static void compile_inlined(compiler *c, const operation *call, const callee *target,
                            const clause *chosen, clause_compiler *compile_clause,
                            inlined_returns *returns) {
    compiled_frame *const caller = c->frame;
    const site *const call_site = c->site;
    compiled_frame inlined = {.body = target->body,
                              .clause = chosen,
                              .base = call->is_tail ? caller->base : call->window,
                              .depth = caller->depth + 1,
                              .hides_owner =
                                  caller->hides_owner || (call->is_tail && caller->returns == NULL),
                              .key = mix(caller->key, (uintptr_t)call->return_address),
                              .returns = call->is_tail ? caller->returns : returns,
                              .received_count = call->received_count};
    check_callee(c, target);
    build_rest_list(c, call, chosen);
    enter_inlined_frame(c, call, fill_window(c, call, target, chosen, true));
    c->frame = &inlined;
    compile_clause(c);
    c->frame = caller;
    c->site = call_site;
}

static void finish_inlined(compiler *c, const operation *call, const inlined_returns *returns) {
    for (const path *each = returns->single; each != NULL; each = each->next) {
        resume_path(c, each);
        copy_slot(c, call->result, call->window);
        go_to_next_site(c);
    }
    for (const path *each = returns->spread; each != NULL; each = each->next) {
        resume_path(c, each);
        receive_spread_values(c, call);
    }
}

/* False, with nothing changed, if the callee is no leaf. If the current frame is itself inlined, it
 * is then no leaf either, and the outermost attempt is the one that goes back. */
static bool try_inlining(compiler *c, const operation *call, const callee *target,
                         const clause *chosen, clause_compiler *compile_clause) {
    const listing_mark mark = mark_listing(&c->out);
    const frame_state *before = copy_state(c);
    kept_value *const kept = c->kept;
    const bool needed_pass = c->needs_another_pass, was_cold = c->is_cold;
    inlined_returns returns = {0};
    c->inlined_sites += length_of_clause(target->body, chosen);
    compile_inlined(c, call, target, chosen, compile_clause, &returns);
    if (!c->inlining_failed) {
        finish_inlined(c, call, &returns);
        return true;
    }
    if (c->frame->depth > 0) {
        return true;
    }
    restore_listing(&c->out, mark);
    restore_state(c, before);
    c->kept = kept;
    c->latest_exit = NULL;
    c->needs_another_pass = needed_pass;
    c->is_cold = was_cold;
    c->is_reachable = true;
    c->inlining_failed = false;
    return false;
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
static void call_unknown(compiler *c, const operation *call, const callee *target,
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

static void call_closure(compiler *c, const operation *call, const callee *target,
                         clause_compiler *compile_clause) {
    const code *body = target->body;
    const clause *chosen = clause_for(body, call->count);
    if (chosen == NULL || call->count - chosen->required > LONGEST_REST_LIST) {
        call_unknown(c, call, target, NULL);
    } else if (can_check(target) && call->is_tail && chosen == c->frame->clause) {
        loop_to_start(c, call, target, chosen);
    } else if (can_check(target) && body == c->owner) {
        call_directly(c, call, target, chosen);
    } else if (!can_check(target) || !may_inline(c, call, body, chosen) ||
               !try_inlining(c, call, target, chosen, compile_clause)) {
        call_unknown(c, call, target, chosen->has_rest && body->clause_count == 1 ? chosen : NULL);
    }
}

/* As the interpreter does for OP_TAIL_CALL_BUILTIN. */
static void note_replaced_frame(compiler *c) {
    listing *out = &c->out;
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
    emit_binary(out, MACHINE_XOR, TEMPORARY, TEMPORARY, immediate(-1));
    emit_store(out, IN_ACTIVATION(state.trace.replaced.below), in_register(TEMPORARY));
}

void compile_call(compiler *c, operation *call, clause_compiler *compile_clause) {
    const callee target = find_callee(c, call);
    call->received_count = announce_receiver(c, call);
    if (opcode_at(current_instruction(c)) == OP_TAIL_CALL_BUILTIN) {
        note_replaced_frame(c);
    }
    const bool is_primitive = primitive_accepts(target.sample, call->count);
    if (target.body != NULL) {
        call_closure(c, call, &target, compile_clause);
    } else if (is_primitive && !is_controlling(target.sample)) {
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

/* Allocates registers, and emits the code that loads variables and builds closures. */
#include "runtime/bytecode/frame-plan.h"

#include "runtime/value/vector.h"

uint32_t take_registers(frame_plan *plan, uint32_t count) {
    plan->top += count;
    if (plan->top > plan->frame_size) {
        plan->frame_size = plan->top;
    }
    return plan->top - count;
}

void assign_register(frame_plan *plan, const node *source, value variable, uint32_t location) {
    variable_facts *facts = facts_of(plan->variables, variable);
    facts->owner = plan;
    facts->location = location;
    if (facts->boxed) {
        EMIT(&plan->out, source, OP_BOX, location, location);
    }
}

void place_variable(frame_plan *plan, const node *source, value variable, uint32_t location) {
    assign_register(plan, source, variable, location);
    if (!facts_of(plan->variables, variable)->init_pending) {
        note_location(plan, variable);
    }
}

static variable_storage storage_of(const variable_facts *facts) {
    return facts->boxed ? STORED_IN_BOX : STORED_PLAINLY;
}

void note_location(frame_plan *plan, value variable) {
    variable_facts *facts = facts_of(plan->variables, variable);
    facts->inlining = plan->out.inlining;
    if (facts->constant != ABSENT) {
        note_variable(&plan->out, variable, facts->inlining, STORED_NOWHERE, facts->constant);
    } else {
        note_variable(&plan->out, variable, facts->inlining, storage_of(facts),
                      make_fixnum((intptr_t)facts->location));
    }
}

void note_free_variables(frame_plan *plan) {
    assembler *out = &plan->out;
    for (size_t i = 0; i < plan->captured.count && may_go_on(out); i++) {
        const value variable = plan->captured.items[i];
        out->failed = !begin_note(out->cx, &out->notes, variable, 0,
                                  storage_of(facts_of(plan->variables, variable)),
                                  make_fixnum(~(intptr_t)i), 0);
    }
    end_scopes(out, 0);
}

unit capture_of(frame_plan *plan, value variable) {
    const variable_facts *facts = facts_of(plan->variables, variable);
    if (variable == plan->self) {
        return 0;
    }
    if (facts->owner == plan) {
        return facts->location;
    }
    value index = map_get(&plan->capture_indexes, variable);
    if (index == ABSENT) {
        index = make_fixnum((intptr_t)plan->captured.count);
        plan->out.failed = plan->out.failed ||
                           !buffer_push(plan->out.cx, &plan->captured, variable) ||
                           !map_set(plan->out.cx, &plan->capture_indexes, variable, index);
    }
    return ~(unit)fixnum_of(index);
}

uint32_t load_variable(frame_plan *plan, const node *source, value variable, uint32_t spare) {
    const unit capture = capture_of(plan, variable);
    if (is_register(capture)) {
        return capture;
    }
    EMIT(&plan->out, source, OP_FREE, spare, ~capture);
    return spare;
}

void emit_move(frame_plan *plan, const node *source, uint32_t to, uint32_t from) {
    if (to != from) {
        EMIT(&plan->out, source, OP_MOVE, to, from);
    }
}

void emit_closure(frame_plan *plan, const node *source, const code *body, uint32_t location) {
    const size_t count = vector_length(body->captured);
    operand *operands = allocate_bytes(plan->out.cx, (3 + count) * sizeof(operand));
    if (operands == NULL) {
        plan->out.failed = true;
        return;
    }
    operands[0] = location;
    operands[1] = bits_of(object_value(body));
    operands[2] = count;
    for (size_t i = 0; i < count && may_go_on(&plan->out); i++) {
        const value variable = vector_ref(body->captured, i);
        const variable_facts *facts = facts_of(plan->variables, variable);
        operands[3 + i] =
            facts->owner == plan && facts->init_pending ? 0 : capture_of(plan, variable);
    }
    if (!plan->out.failed) {
        emit_operands(&plan->out, source, OP_CLOSURE, operands);
    }
}

void patch_closure(frame_plan *plan, const node *source, const code *body, uint32_t location,
                   uint32_t own, uint32_t last) {
    for (size_t i = 0; i < vector_length(body->captured) && may_go_on(&plan->out); i++) {
        const variable_facts *facts = facts_of(plan->variables, vector_ref(body->captured, i));
        if (facts->owner == plan && !facts->boxed && facts->location > own &&
            facts->location <= last) {
            EMIT(&plan->out, source, OP_PATCH, location, i, facts->location);
        }
    }
}

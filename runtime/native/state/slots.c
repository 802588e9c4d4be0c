/* The register allocator. When no register is free it spills the least recently used. */
#include "runtime/native/state/slots.h"

#include "runtime/native/state/boxing.h"
#include "runtime/native/state/samples.h"
#include "runtime/value/flonum.h"
#include "runtime/vm/stack/frame.h"

typedef enum { GENERAL, FLOATING } register_class;

static machine_register *register_in(slot_state *slot, register_class class) {
    return class == GENERAL ? &slot->general : &slot->floating;
}

/* Steps through the slots that have the same value as `slot`, itself included, from NULL to NULL.
 */
static slot_state *next_alias(const compiler *c, slot_index slot, slot_state *after) {
    for (slot_state *each = after != NULL ? after + 1 : c->state->slots;
         each < slot_at(c, c->state->size); each++) {
        if (each->identity == slot_at(c, slot)->identity) {
            return each;
        }
    }
    return NULL;
}

static uint32_t bit_for(machine_register which) {
    return which < MOST_REGISTERS ? UINT32_C(1) << which : 0;
}

static machine_register pin(compiler *c, register_class class, machine_register which) {
    *(class == GENERAL ? &c->pinned_general : &c->pinned_floating) |= bit_for(which);
    (class == GENERAL ? c->general_use : c->floating_use)[which] = ++c->clock;
    return which;
}

/* ---- Storing ---- */

static bool is_tagged(const slot_state *slot) {
    return slot->is_constant || slot->is_stored || slot->general != NO_MACHINE_REGISTER;
}

static void store_unboxed_pointer(compiler *c, slot_index slot) {
    emit_boxing(c, TEMPORARY, slot_at(c, slot));
    for (slot_state *alias = NULL; (alias = next_alias(c, slot, alias)) != NULL;) {
        emit_store(&c->out, home_of_slot((slot_index)(alias - c->state->slots)),
                   in_register(TEMPORARY));
        alias->floating = NO_MACHINE_REGISTER;
        alias->is_stored = true;
    }
}

void copy_slot_to(compiler *c, slot_index slot, machine_place place) {
    const slot_state *from = slot_at(c, slot);
    machine_operand source = in_register(TEMPORARY);
    if (from->general != NO_MACHINE_REGISTER) {
        source = in_register(from->general);
    } else if (from->is_constant) {
        source = immediate_word(from->sample);
    } else if (from->is_stored) {
        emit_load(&c->out, TEMPORARY, home_of_slot(slot));
    } else if (is_unboxed_pointer(from)) {
        store_unboxed_pointer(c, slot);
    } else {
        emit_boxing(c, TEMPORARY, from);
    }
    emit_store(&c->out, place, source);
}

void store_slot(compiler *c, slot_index slot) {
    if (slot_at(c, slot)->identity != 0 && !slot_at(c, slot)->is_stored) {
        copy_slot_to(c, slot, home_of_slot(slot));
        slot_at(c, slot)->is_stored = true;
    }
}

void store_all_slots(compiler *c) {
    for (slot_index i = 0; i < c->state->size; i++) {
        store_slot(c, i);
    }
}

/* ---- Allocating ---- */

static uint32_t occupied(const compiler *c, register_class class) {
    uint32_t mask = 0;
    for (slot_index i = 0; i < c->state->size; i++) {
        mask |= slot_at(c, i)->identity != 0 ? bit_for(*register_in(slot_at(c, i), class)) : 0;
    }
    return mask;
}

static void spill(compiler *c, register_class class, machine_register which) {
    for (slot_index i = 0; i < c->state->size; i++) {
        slot_state *slot = slot_at(c, i);
        if (slot->identity != 0 && *register_in(slot, class) == which) {
            if (!slot->is_constant && (class == GENERAL || !is_tagged(slot))) {
                store_slot(c, i);
            }
            *register_in(slot, class) = NO_MACHINE_REGISTER;
        }
    }
}

static machine_register take_register(compiler *c, register_class class) {
    const unsigned count =
        class == GENERAL ? c->machine->general_count : c->machine->floating_count;
    const uint32_t pinned = class == GENERAL ? c->pinned_general : c->pinned_floating;
    const uint32_t *last_use = class == GENERAL ? c->general_use : c->floating_use;
    checked_element *element = &c->state->element;
    const uint32_t cached =
        class == GENERAL && element->pointer != 0 ? bit_for(element->address) : 0;
    const uint32_t taken = occupied(c, class) | cached;
    machine_register oldest = NO_MACHINE_REGISTER;
    for (machine_register each = 0; each < count; each++) {
        if ((pinned & bit_for(each)) != 0) {
            continue;
        }
        if ((taken & bit_for(each)) == 0) {
            return pin(c, class, each);
        }
        oldest = oldest == NO_MACHINE_REGISTER || last_use[each] < last_use[oldest] ? each : oldest;
    }
    if ((cached & ~pinned) != 0) {
        element->pointer = 0;
        return pin(c, class, element->address);
    }
    spill(c, class, oldest);
    return pin(c, class, oldest);
}

machine_register fresh_general(compiler *c) {
    return take_register(c, GENERAL);
}

void pin_general(compiler *c, machine_register general) {
    pin(c, GENERAL, general);
}

machine_register fresh_floating(compiler *c) {
    return take_register(c, FLOATING);
}

/* Whether the slot's value is still wanted once the current instruction has written `result`. A
 * tail call is not followed by an instruction of its own clause, so nothing is dropped for it. */
static bool outlives_instruction(const compiler *c, slot_index slot, slot_index result) {
    const code *body = c->frame->body;
    if (slot <= c->frame->base || !opcode_descriptors[opcode_at(current_instruction(c))].goes_on) {
        return true;
    }
    return slot != result && slot < scratch_slot(c) &&
           is_live(body, c->site[1].live, slot - c->frame->base);
}

static machine_register result_register(compiler *c, register_class class, slot_index result) {
    uint32_t dying =
        occupied(c, class) & (class == GENERAL ? c->pinned_general : c->pinned_floating);
    for (slot_index i = 0; i < c->state->size && dying != 0; i++) {
        if (slot_at(c, i)->identity != 0 && outlives_instruction(c, i, result)) {
            dying &= ~bit_for(*register_in(slot_at(c, i), class));
        }
    }
    if (dying == 0) {
        return take_register(c, class);
    }
    const machine_register own = *register_in(slot_at(c, result), class);
    const bool keeps_own = slot_at(c, result)->identity != 0 && (dying & bit_for(own)) != 0;
    return pin(c, class, keeps_own ? own : (machine_register)__builtin_ctz(dying));
}

machine_register result_general(compiler *c, slot_index slot) {
    return result_register(c, GENERAL, slot);
}

machine_register result_floating(compiler *c, slot_index slot) {
    return result_register(c, FLOATING, slot);
}

/* ---- Reading ---- */

machine_register general_of(compiler *c, slot_index slot) {
    const slot_state *from = slot_at(c, slot);
    if (from->general != NO_MACHINE_REGISTER) {
        return pin(c, GENERAL, from->general);
    }
    const machine_register general = fresh_general(c);
    if (from->is_constant) {
        emit_move(&c->out, general, immediate_word(from->sample));
    } else if (from->is_stored) {
        emit_load(&c->out, general, home_of_slot(slot));
    } else {
        emit_boxing(c, general, from);
    }
    for (slot_state *alias = NULL; (alias = next_alias(c, slot, alias)) != NULL;) {
        alias->general = general;
        alias->floating = is_unboxed_pointer(alias) ? NO_MACHINE_REGISTER : alias->floating;
    }
    return general;
}

void note_unboxed(compiler *c, slot_index slot, machine_register floating) {
    for (slot_state *alias = NULL; (alias = next_alias(c, slot, alias)) != NULL;) {
        alias->floating = floating;
        alias->known = of_type(TYPE_FLONUM);
    }
}

machine_register floating_of(compiler *c, slot_index slot) {
    const slot_state *from = slot_at(c, slot);
    if (from->floating != NO_MACHINE_REGISTER) {
        return pin(c, FLOATING, from->floating);
    }
    const machine_register floating = fresh_floating(c);
    if (from->is_constant) {
        const double number = flonum_of(from->sample);
        int64_t bits;
        memcpy(&bits, &number, sizeof bits);
        emit_move(&c->out, TEMPORARY, immediate(bits));
        emit_unary(&c->out, MACHINE_FLOAT_FROM_BITS, floating, TEMPORARY);
    } else if (from->general != NO_MACHINE_REGISTER) {
        emit_unboxing(c, floating, from->general, NULL);
    } else {
        emit_load(&c->out, TEMPORARY, home_of_slot(slot));
        emit_unboxing(c, floating, TEMPORARY, NULL);
    }
    note_unboxed(c, slot, floating);
    return floating;
}

machine_operand operand_of(compiler *c, slot_index slot) {
    return slot_at(c, slot)->is_constant ? immediate_word(slot_at(c, slot)->sample)
                                         : in_register(general_of(c, slot));
}

void ensure_tagged(compiler *c, slot_index slot) {
    if (slot_at(c, slot)->identity != 0 && !is_tagged(slot_at(c, slot))) {
        const uint32_t pinned = c->pinned_general;
        general_of(c, slot);
        c->pinned_general = pinned;
    }
}

/* ---- Writing ---- */

static slot_state *define(compiler *c, slot_index slot) {
    c->state->size = slot < c->state->size ? c->state->size : slot + 1;
    *slot_at(c, slot) = (slot_state){.identity = ++c->latest_identity,
                                     .general = NO_MACHINE_REGISTER,
                                     .floating = NO_MACHINE_REGISTER};
    return slot_at(c, slot);
}

void define_general(compiler *c, slot_index slot, machine_register general, knowledge known) {
    define(c, slot)->general = general;
    slot_at(c, slot)->known = known;
}

void define_floating(compiler *c, slot_index slot, machine_register floating) {
    define(c, slot)->floating = floating;
    slot_at(c, slot)->known = of_type(TYPE_FLONUM);
}

void define_unboxed_pointer(compiler *c, slot_index slot, machine_register floating, value type) {
    define(c, slot)->floating = floating;
    slot_at(c, slot)->known = of_shape(TYPE_C_POINTER, type);
    keep_with_code(c, type);
}

void define_address(compiler *c, slot_index slot, const void *address) {
    define(c, slot)->is_constant = true;
    slot_at(c, slot)->sample = (value)address;
}

void define_constant(compiler *c, slot_index slot, value constant) {
    define_address(c, slot, constant);
    slot_at(c, slot)->known = knowledge_of_constant(constant);
}

void define_stored(compiler *c, slot_index slot) {
    define(c, slot)->is_stored = true;
}

void copy_slot(compiler *c, slot_index to, slot_index from) {
    const slot_state *source = slot_at(c, from);
    if (slot_at(c, to)->identity == source->identity) {
        return;
    }
    if (!source->is_constant && source->floating == NO_MACHINE_REGISTER) {
        const uint32_t pinned = c->pinned_general;
        general_of(c, from);
        c->pinned_general = pinned;
    }
    slot_state *copy = define(c, to);
    *copy = *source;
    copy->is_stored = false;
}

void learn(compiler *c, slot_index slot, knowledge known) {
    for (slot_state *alias = NULL; (alias = next_alias(c, slot, alias)) != NULL;) {
        alias->known = both_of(alias->known, known);
    }
}

void learn_constant(compiler *c, slot_index slot, value constant) {
    for (slot_state *alias = NULL; (alias = next_alias(c, slot, alias)) != NULL;) {
        alias->is_constant = true;
        alias->sample = constant;
        alias->known = knowledge_of_constant(constant);
    }
}

/* ---- Forgetting ---- */

void drop_slots(compiler *c, slot_index first, slot_index end) {
    frame_state *state = c->state;
    for (slot_index i = first; i < end && i < state->size; i++) {
        state->slots[i].identity = 0;
    }
    while (state->size > 0 && state->slots[state->size - 1].identity == 0) {
        state->size--;
    }
}

/* A frame's first slot must lead to its code even when the closure is dead; see prune_frames. */
void drop_dead_slots(compiler *c, const site *at) {
    const code *body = c->frame->body;
    const slot_index base = c->frame->base;
    for (unit i = SLOT_FIRST_ARGUMENT; i < body->frame_size && base + i < c->state->size; i++) {
        if (!is_live(body, at->live, i)) {
            slot_at(c, base + i)->identity = 0;
        }
    }
    drop_slots(c, scratch_slot(c), UINT32_MAX);
    const slot_state own = *slot_at(c, base);
    if (!is_live(body, at->live, SLOT_PROCEDURE) &&
        !(own.is_constant && own.sample == object_value(body))) {
        define_address(c, base, object_value(body));
        slot_at(c, base)->is_stored = own.is_stored;
    }
}

void forget_registers(compiler *c) {
    c->state->element.pointer = 0;
    for (slot_index i = 0; i < c->state->size; i++) {
        slot_at(c, i)->general = slot_at(c, i)->floating = NO_MACHINE_REGISTER;
    }
    unpin_registers(c);
}

/* Checks, boxes, stores and shuffles the slots into a wanted state. */
#include "runtime/native/state/conform.h"

#include "runtime/native/state/checks.h"
#include "runtime/native/state/slots.h"

static size_t state_size(const frame_state *state) {
    return sizeof(frame_state) + state->size * sizeof(slot_state);
}

frame_state *copy_state(const compiler *c) {
    return memcpy(take_memory(c, state_size(c->state)), c->state, state_size(c->state));
}

void restore_state(compiler *c, const frame_state *saved) {
    drop_slots(c, 0, UINT32_MAX);
    memcpy(c->state, saved, state_size(saved));
    unpin_registers(c);
}

/* ---- Planning ---- */

/* The registers of one class, with the identity of the value that each has been given. */
typedef struct {
    size_t member; /* the offset of the class's field in a slot_state */
    unsigned count;
    uint32_t holders[MOST_REGISTERS];
} register_file;

static machine_register *field_of(const register_file *file, const slot_state *slot) {
    return (machine_register *)slot + file->member;
}

static bool give(register_file *file, slot_state *slot, machine_register which) {
    if (which >= file->count ||
        (file->holders[which] != 0 && file->holders[which] != slot->identity)) {
        return false;
    }
    file->holders[which] = slot->identity;
    *field_of(file, slot) = which;
    return true;
}

static bool wants_register(const register_file *file, const slot_state *slot) {
    return slot->identity != 0 && *field_of(file, slot) == ANY_MACHINE_REGISTER;
}

static void assign_class(register_file file, frame_state *planned, const frame_state *model) {
    for (slot_index i = 0; i < planned->size; i++) {
        if (wants_register(&file, &planned->slots[i])) {
            give(&file, &planned->slots[i], *field_of(&file, &model->slots[i]));
        }
    }
    for (slot_index i = planned->size; i-- > 0;) {
        slot_state *slot = &planned->slots[i];
        for (machine_register each = 0; wants_register(&file, slot); each++) {
            if (each == file.count) {
                *field_of(&file, slot) = NO_MACHINE_REGISTER;
                slot->is_stored = true;
            } else {
                give(&file, slot, each);
            }
        }
    }
}

void assign_registers(const compiler *c, frame_state *planned, const frame_state *model) {
    assign_class((register_file){offsetof(slot_state, general), c->machine->general_count, {0}},
                 planned, model);
    assign_class((register_file){offsetof(slot_state, floating), c->machine->floating_count, {0}},
                 planned, model);
}

/* ---- Emitting ---- */

static void emit_copy(listing *out, bool is_floating, machine_register to, machine_register from) {
    if (is_floating) {
        emit_unary(out, MACHINE_FLOAT_MOVE, to, from);
    } else {
        emit_move(out, to, in_register(from));
    }
}

static bool is_read(const machine_register *sources, machine_register which) {
    return memchr(sources, which, MOST_REGISTERS) != NULL;
}

/* A parallel move. `sources` has for each register the one that it is to be a copy of, or
 * NO_MACHINE_REGISTER. A cycle is broken with TEMPORARY. */
static void shuffle(listing *out, bool is_floating, machine_register *sources) {
    for (;;) {
        machine_register blocked = NO_MACHINE_REGISTER;
        bool has_moved = false;
        for (machine_register to = 0; to != MOST_REGISTERS; to++) {
            if (sources[to] == NO_MACHINE_REGISTER) {
                continue;
            }
            if (is_read(sources, to)) {
                blocked = to;
                continue;
            }
            emit_copy(out, is_floating, to, sources[to]);
            sources[to] = NO_MACHINE_REGISTER;
            has_moved = true;
        }
        if (blocked == NO_MACHINE_REGISTER) {
            return;
        }
        if (!has_moved) {
            emit_copy(out, is_floating, TEMPORARY, blocked);
            *(machine_register *)memchr(sources, blocked, MOST_REGISTERS) = TEMPORARY;
        }
    }
}

static void move_registers(compiler *c, const frame_state *wanted) {
    machine_register general[MOST_REGISTERS], floating[MOST_REGISTERS];
    memset(general, NO_MACHINE_REGISTER, sizeof general);
    memset(floating, NO_MACHINE_REGISTER, sizeof floating);
    for (slot_index i = 0; i < wanted->size; i++) {
        const slot_state *to = &wanted->slots[i], *from = slot_at(c, i);
        if (to->identity != 0 && to->general != NO_MACHINE_REGISTER &&
            to->general != from->general) {
            general[to->general] = from->general;
        }
        if (to->identity != 0 && to->floating != NO_MACHINE_REGISTER &&
            to->floating != from->floating) {
            floating[to->floating] = from->floating;
        }
    }
    shuffle(&c->out, false, general);
    shuffle(&c->out, true, floating);
    for (slot_index i = 0; i < wanted->size; i++) {
        const slot_state *to = &wanted->slots[i], *from = slot_at(c, i);
        if (to->identity == 0 || to->general == NO_MACHINE_REGISTER ||
            from->general != NO_MACHINE_REGISTER) {
            continue;
        }
        if (from->is_constant) {
            emit_move(&c->out, to->general, immediate_word(from->sample));
        } else {
            emit_load(&c->out, to->general, home_of_slot(i));
        }
    }
}

static void check_slot(compiler *c, slot_index slot, const slot_state *to) {
    if (to->is_constant) {
        require_constant(c, slot, to->sample, EXIT_MISS);
    } else {
        require(c, slot, to->known, EXIT_MISS);
    }
}

static void tag_slot(compiler *c, slot_index slot, const slot_state *to) {
    if (to->is_stored) {
        store_slot(c, slot);
    } else if (to->general != NO_MACHINE_REGISTER) {
        ensure_tagged(c, slot);
    }
}

/* Once every slot is past this step, there are enough floating-point registers for the next. */
static void release_floating(compiler *c, slot_index slot, const slot_state *to) {
    if (to->floating == NO_MACHINE_REGISTER) {
        slot_at(c, slot)->floating = NO_MACHINE_REGISTER;
    }
}

static void unbox_slot(compiler *c, slot_index slot, const slot_state *to) {
    if (to->floating != NO_MACHINE_REGISTER) {
        floating_of(c, slot);
    }
}

void conform(compiler *c, const frame_state *wanted) {
    static void (*const steps[])(compiler *, slot_index, const slot_state *) = {
        check_slot, tag_slot, release_floating, unbox_slot};
    if (wanted->is_floating) {
        require_floating(c);
    }
    for (size_t step = 0; step < COUNT_OF(steps); step++) {
        for (slot_index i = 0; i < wanted->size; i++) {
            if (wanted->slots[i].identity != 0) {
                unpin_registers(c);
                steps[step](c, i, &wanted->slots[i]);
            }
        }
    }
    move_registers(c, wanted);
    restore_state(c, wanted);
}

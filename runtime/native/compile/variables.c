/* Loads and stores of variables. A cell that a reload has forwarded is resolved while compiling.
 * One that is forwarded later reads as unbound, and so leads to a new version. */
#include "runtime/native/compile/variables.h"

#include "runtime/native/compile/objects.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/samples.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/cell.h"
#include "runtime/value/pair.h"

/* The closures of one lambda may each have other procedures in their free variables, and each call
 * of one costs a version to find that out. From this version on, the compiler stops trying. */
enum { VERSIONS_WITH_FREE_SAMPLES = 3 };

/* ---- Top-level variables ---- */

static const value *contents_of_variable(value variable) {
    return &resolve_cell(variable)->contents;
}

value sample_of_variable(const compiler *c, value variable) {
    return sample_of(c, cell_value(variable));
}

/* NULL if nothing is known of the variable on this path. */
static checked_variable *find_checked(const compiler *c, value variable) {
    for (uint32_t i = 0; i < c->state->checked_count; i++) {
        if (c->state->checked[i].cell == resolve_cell(variable)) {
            return &c->state->checked[i];
        }
    }
    return NULL;
}

static void note_checked(const compiler *c, value variable, value contents, uint32_t identity) {
    frame_state *state = c->state;
    checked_variable *entry = find_checked(c, variable);
    if (entry == NULL && state->checked_count < MOST_CHECKED_VARIABLES) {
        entry = &state->checked[state->checked_count++];
    }
    if (entry != NULL) {
        *entry = (checked_variable){resolve_cell(variable), contents, identity};
    }
}

/* The value that the variable is known to have on this path, or ABSENT. */
static value known_contents(const compiler *c, value variable) {
    if (as_cell(variable)->sealed) {
        return cell_value(variable);
    }
    const checked_variable *checked = find_checked(c, variable);
    return checked != NULL ? checked->contents : ABSENT;
}

/* Copies a slot that still has what was loaded from the variable, if there is one. What has been
 * checked of that value then need not be checked again. */
static bool reuse_loaded(compiler *c, slot_index result, value variable) {
    const checked_variable *checked = find_checked(c, variable);
    for (slot_index i = 0; checked != NULL && checked->identity != 0 && i < c->state->size; i++) {
        if (slot_at(c, i)->identity == checked->identity) {
            copy_slot(c, result, i);
            return true;
        }
    }
    return false;
}

void load_variable_contents(compiler *c, slot_index slot, value variable) {
    if (known_contents(c, variable) != ABSENT) {
        define_constant(c, slot, known_contents(c, variable));
        return;
    }
    const machine_register contents = fresh_general(c);
    emit_move(&c->out, contents, immediate_word(contents_of_variable(variable)));
    emit_load(&c->out, contents, word_at(contents, 0));
    define_general(c, slot, contents, of_type(TYPE_UNKNOWN));
}

void require_variable(compiler *c, slot_index slot, value variable, value contents) {
    if (known_contents(c, variable) != contents) {
        emit_move(&c->out, TEMPORARY, immediate_word(contents_of_variable(variable)));
        emit_branch_on_field(&c->out, word_at(TEMPORARY, 0), IS_UNEQUAL, immediate_word(contents),
                             exit_label(c, EXIT_MISS));
        keep_with_code(c, contents);
        note_checked(c, variable, contents, 0);
    }
    define_constant(c, slot, contents);
}

void compile_global(compiler *c, const operation *op, value variable) {
    const slot_index loaded = scratch_slot(c);
    if (reuse_loaded(c, op->result, variable)) {
        return;
    }
    load_variable_contents(c, loaded, variable);
    if (!slot_at(c, loaded)->is_constant) {
        const machine_register contents = slot_at(c, loaded)->general;
        drop_slots(c, loaded, loaded + 1);
        emit_branch(&c->out, contents, IS_EQUAL, immediate_word(ABSENT), exit_label(c, EXIT_MISS));
        define_general(c, op->result, contents, of_type(TYPE_UNKNOWN));
        note_checked(c, variable, ABSENT, slot_at(c, op->result)->identity);
    } else {
        copy_slot(c, op->result, loaded);
    }
}

void compile_set_global(compiler *c, const operation *op, value variable) {
    const machine_register contents = general_of(c, op->operands[0]);
    const machine_register address = fresh_general(c);
    emit_move(&c->out, address, immediate_word(contents_of_variable(variable)));
    emit_branch_on_field(&c->out, word_at(address, 0), IS_EQUAL, immediate_word(ABSENT),
                         exit_label(c, EXIT_MISS));
    emit_slot_set(c, word_at(address, 0), contents);
    c->state->checked_count = 0;
}

/* ---- Boxes ---- */

static machine_place contents_of_box_in(machine_register box) {
    return MEMBER_AT(box, TAG_PAIR, pair, car);
}

void compile_unbox(compiler *c, const operation *op) {
    const value box = slot_at(c, op->operands[0])->sample;
    const machine_register address = general_of(c, op->operands[0]);
    const machine_register contents = fresh_general(c);
    emit_load(&c->out, contents, contents_of_box_in(address));
    emit_branch(&c->out, contents, IS_EQUAL, immediate_word(ABSENT), exit_label(c, EXIT_PLANNED));
    define_general(c, op->result, contents, of_type(TYPE_UNKNOWN));
    slot_at(c, op->result)->sample =
        is_pair(box) && is_procedure(car(box)) ? sample_of(c, car(box)) : NULL;
}

void compile_set_box(compiler *c, const operation *op) {
    const machine_register box = general_of(c, op->operands[0]);
    emit_slot_set(c, contents_of_box_in(box), general_of(c, op->operands[1]));
}

/* ---- Closures ---- */

static machine_place free_variable_in(machine_register object, unsigned tag, uint32_t index) {
    return word_at(object, (ptrdiff_t)(offsetof(closure, free) + index * sizeof(value)) - tag);
}

void compile_free(compiler *c, const operation *op, uint32_t index) {
    const value running = slot_at(c, c->frame->base)->sample;
    const machine_register own = general_of(c, c->frame->base);
    const machine_register result = result_general(c, op->result);
    emit_load(&c->out, result, free_variable_in(own, TAG_CLOSURE, index));
    define_general(c, op->result, result, of_type(TYPE_UNKNOWN));
    if (c->version < VERSIONS_WITH_FREE_SAMPLES && is_closure(running) &&
        as_closure(running)->code == c->frame->body) {
        slot_at(c, op->result)->sample = sample_of(c, slot_get(&as_closure(running)->free[index]));
    }
}

void compile_closure(compiler *c, const operation *op, const code *body, const unit *captures) {
    const unit count = *captures++;
    machine_register own = NO_MACHINE_REGISTER;
    for (unit i = 0; i < count; i++) {
        if ((int32_t)captures[i] >= 0) {
            ensure_tagged(c, slot_of(c, captures[i]));
        } else {
            own = general_of(c, c->frame->base);
        }
    }
    const machine_register made = emit_allocation(c, sizeof(closure) + count * sizeof(value));
    emit_store(&c->out, word_at(made, offsetof(closure, code)), immediate_word(body));
    for (unit i = 0; i < count; i++) {
        if ((int32_t)captures[i] >= 0) {
            copy_slot_to(c, slot_of(c, captures[i]), free_variable_in(made, 0, i));
        } else {
            emit_load(&c->out, TEMPORARY, free_variable_in(own, TAG_CLOSURE, ~captures[i]));
            emit_store(&c->out, free_variable_in(made, 0, i), in_register(TEMPORARY));
        }
    }
    define_object(c, op->result, made, TAG_CLOSURE, of_shape(TYPE_CLOSURE, object_value(body)));
}

/* The interpreter's OP_PATCH says why this needs no barrier. */
void compile_patch(compiler *c, const operation *op, uint32_t index) {
    ensure_tagged(c, op->operands[1]);
    const machine_register patched = general_of(c, op->operands[0]);
    copy_slot_to(c, op->operands[1], free_variable_in(patched, TAG_CLOSURE, index));
}

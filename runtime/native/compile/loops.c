/* Plans the state at each loop's header, by iteration over the compiler's passes. */
#include "runtime/native/compile/loops.h"

#include "runtime/bytecode/feedback.h"
#include "runtime/bytecode/junction.h"
#include "runtime/native/state/boxing.h"
#include "runtime/native/state/conform.h"
#include "runtime/native/state/samples.h"
#include "runtime/native/state/slots.h"
#include "runtime/vm/stack/frame.h"

/* What the jumps back have shown of one slot. */
typedef struct {
    /* In any pass. These only ever weaken, and so the passes end. */
    bool varies;
    bool needs_box;        /* it is an unboxed pointer on the way in, but not at some jump */
    bool passes_unchecked; /* some jump leaves it unchanged, and knows nothing of it */
    bool has_knowledge;    /* some other jump has been seen */
    knowledge known;       /* at all those others */

    /* In the latest pass: where it was at some jump, and whether it was stored at all of them. */
    bool in_general, in_floating, is_stored;
} slot_notes;

struct loop_notes {
    uint64_t frame_key;
    const site *junction;
    slot_index base;
    loop_notes *next;
    bool is_floating;
    slot_notes slots[];
};

struct loop_header {
    machine_label label;
    const frame_state *state;
    bool has_jump_back; /* in this pass */
};

void publish(compiler *c, const void **word, machine_label label) {
    publication *added = take_memory(c, sizeof(publication));
    *added = (publication){word, label, c->publications};
    c->publications = added;
}

void assume_nothing_at(compiler *c, const site *junction) {
    const code *body = c->frame->body;
    frame_state *state = c->state;
    for (unit i = 0; i < body->frame_size; i++) {
        const slot_state before = *slot_at(c, i);
        define_stored(c, i);
        slot_at(c, i)->sample = before.identity != 0 ? before.sample : NULL;
    }
    learn(c, SLOT_PROCEDURE, of_shape(TYPE_CLOSURE, object_value(body)));
    drop_dead_slots(c, junction);
    unpin_registers(c);
    state->is_floating = state->is_polled = false;
    state->element.pointer = 0;
    state->work = state->room = state->checked_count = 0;
}

static loop_notes *find_notes(const compiler *c, const site *junction) {
    loop_notes *each = c->loops;
    while (each != NULL && (each->junction != junction || each->frame_key != c->frame->key ||
                            each->base != c->frame->base)) {
        each = each->next;
    }
    return each;
}

/* ---- Headers ---- */

/* What to assume of a slot throughout the loop. It may be more than is known on the way in, which
 * then has to check it: that is worthwhile for a number, or for a value that never changes. */
static knowledge knowledge_in_loop(knowledge entering, const slot_notes *notes, bool may_check) {
    if (!notes->has_knowledge) {
        return entering;
    }
    const bool is_worthwhile =
        is_numeric(notes->known) || (!notes->varies && !notes->passes_unchecked);
    if (may_check && is_worthwhile && !contradicts(entering, notes->known)) {
        return notes->varies ? notes->known : both_of(entering, notes->known);
    }
    return notes->varies ? either_of(entering, notes->known) : entering;
}

/* A loop that has never run has no feedback, so a check for it would be a wild guess. After one
 * miss at the header nothing is checked on the way in, and after a second nothing is assumed at
 * all. */
static void plan_knowledge(compiler *c, slot_state *slot, const slot_notes *notes) {
    const unsigned seen = c->seen;
    const bool may_check = (seen & (SEEN_VISIT | SEEN_MISS)) == SEEN_VISIT &&
                           !(slot->is_constant && slot->known.type == TYPE_UNKNOWN);
    if (c->assumes_nothing_in_loops || (seen & SEEN_SECOND_MISS) != 0) {
        slot->is_constant = false;
        slot->known = of_type(TYPE_UNKNOWN);
        slot->identity = ++c->latest_identity;
    } else if (notes != NULL) {
        slot->is_constant = slot->is_constant && !notes->varies;
        slot->known = knowledge_in_loop(slot->known, notes, may_check);
        slot->sample = notes->varies ? NULL : slot->sample;
    }
    if (slot->known.shape != NULL) {
        keep_with_code(c, slot->known.shape);
    }
}

static void plan_place(slot_state *slot, const slot_notes *notes) {
    bool general = slot->general != NO_MACHINE_REGISTER;
    bool floating = slot->floating != NO_MACHINE_REGISTER;
    if (notes != NULL) {
        floating = notes->in_floating;
        general =
            notes->in_general && !(floating && notes->varies && slot->known.type == TYPE_FLONUM);
        slot->is_stored = notes->is_stored;
    }
    floating = floating && slot->known.type == TYPE_FLONUM;
    general = !slot->is_constant && (general || (!floating && !slot->is_stored));
    slot->general = general ? ANY_MACHINE_REGISTER : NO_MACHINE_REGISTER;
    slot->floating = floating ? ANY_MACHINE_REGISTER : NO_MACHINE_REGISTER;
}

static bool has_earlier_alias(const frame_state *state, slot_index slot) {
    for (slot_index i = 0; i < slot; i++) {
        if (state->slots[i].identity == state->slots[slot].identity) {
            return true;
        }
    }
    return false;
}

/* A caller's slots never change in the loop, and the closure always has the same code. */
static bool is_fixed(const compiler *c, slot_index slot) {
    return slot < c->frame->base ||
           (slot == c->frame->base && !is_live(c->frame->body, c->site->live, SLOT_PROCEDURE));
}

static bool may_be_entered(const compiler *c) {
    return c->frame->depth == 0 && c->c_caller_type == NULL;
}

/* Leaves a pointer unboxed only if it can stay so throughout the loop. */
static void box_pointers(compiler *c, const loop_notes *notes) {
    const bool boxes_all = may_be_entered(c) || c->assumes_nothing_in_loops;
    for (slot_index i = 0; i < c->state->size; i++) {
        if (is_unboxed_pointer(slot_at(c, i)) &&
            (boxes_all || (notes != NULL && notes->slots[i].needs_box))) {
            ensure_tagged(c, i);
        }
    }
}

/* No two tagged slots are taken to be equal, since the interpreter could not vouch for that. */
static frame_state *plan_header(compiler *c, const loop_notes *notes) {
    frame_state *planned = copy_state(c);
    for (slot_index i = 0; i < planned->size; i++) {
        slot_state *slot = &planned->slots[i];
        const slot_notes *noted = notes != NULL ? &notes->slots[i] : NULL;
        if (slot->identity == 0) {
            continue;
        }
        if (is_unboxed_pointer(slot)) {
            slot->floating = ANY_MACHINE_REGISTER;
            continue;
        }
        if (has_earlier_alias(planned, i) || (noted != NULL && noted->varies)) {
            slot->identity = ++c->latest_identity;
        }
        if (!is_fixed(c, i)) {
            plan_knowledge(c, slot, noted);
        }
        if (i == c->frame->base && !is_fixed(c, i)) {
            slot->known = of_shape(TYPE_CLOSURE, object_value(c->frame->body));
            slot->sample = slot_at(c, i)->sample;
        }
        plan_place(slot, noted);
    }
    assign_registers(c, planned, c->state);
    planned->element.pointer = 0;
    if (notes != NULL || c->frame->depth == 0) {
        planned->work = planned->room = planned->checked_count = 0;
        planned->is_polled = false;
        planned->is_floating = notes != NULL ? notes->is_floating : planned->is_floating;
    }
    return planned;
}

static void compile_entrance(compiler *c, const loop_header *header) {
    const machine_label label = new_label(&c->out);
    fragment *before = begin_labelled(&c->out, SECTION_COLD, label);
    publish(c, junction_word(current_instruction(c)), label);
    assume_nothing_at(c, c->site);
    conform(c, header->state);
    emit_jump(&c->out, header->label);
    c->out.current = before;
}

void compile_junction(compiler *c) {
    const loop_notes *notes = find_notes(c, c->site);
    loop_header *header = take_memory(c, sizeof(loop_header));
    box_pointers(c, notes);
    *header = (loop_header){new_label(&c->out), plan_header(c, notes), false};
    c->frame->headers[c->site - c->frame->body->sites] = header;
    conform(c, header->state);
    emit(&c->out, (machine_instruction){
                      .operation = MACHINE_LABEL, .label = header->label, .number = notes != NULL});
    if (may_be_entered(c)) {
        compile_entrance(c, header);
    }
    /* Even if a check on the way in can never pass, the interpreter may enter the loop. */
    c->is_reachable = true;
}

/* ---- Jumps back ---- */

static loop_notes *add_notes(compiler *c, const site *junction) {
    loop_notes *added =
        arena_take(c->lasting_memory, sizeof(loop_notes) + scratch_slot(c) * sizeof(slot_notes));
    *added = (loop_notes){c->frame->key, junction, c->frame->base, c->loops, false};
    c->needs_another_pass = true;
    return c->loops = added;
}

/* Returns whether the notes have changed. */
static bool note_knowledge(slot_notes *notes, const slot_state *header, const slot_state *now) {
    const slot_notes before = *notes;
    const bool is_unchanged = header->is_constant
                                  ? now->is_constant && now->sample == header->sample
                                  : now->identity == header->identity;
    notes->varies = notes->varies || !is_unchanged;
    if (is_unchanged && now->known.type == TYPE_UNKNOWN && !now->is_constant) {
        notes->passes_unchecked = true;
    } else {
        notes->known = notes->has_knowledge ? either_of(notes->known, now->known) : now->known;
        notes->has_knowledge = true;
    }
    return notes->varies != before.varies || notes->has_knowledge != before.has_knowledge ||
           notes->passes_unchecked != before.passes_unchecked ||
           !implies(notes->known, before.known);
}

static void note_place(slot_notes *notes, const slot_state *now, bool is_first) {
    notes->in_general = (notes->in_general && !is_first) || now->general != NO_MACHINE_REGISTER;
    notes->in_floating = (notes->in_floating && !is_first) || now->floating != NO_MACHINE_REGISTER;
    notes->is_stored = (notes->is_stored || is_first) && now->is_stored;
}

void jump_back(compiler *c, const site *junction) {
    const site *const from = c->site;
    loop_header *header = c->frame->headers[junction - c->frame->body->sites];
    loop_notes *notes = find_notes(c, junction);
    notes = notes != NULL ? notes : add_notes(c, junction);
    c->site = junction;
    drop_dead_slots(c, junction);
    const bool is_first = !header->has_jump_back;
    header->has_jump_back = true;
    notes->is_floating = (notes->is_floating && !is_first) || c->state->is_floating;
    for (slot_index i = 0; i < header->state->size; i++) {
        const slot_state *assumed = &header->state->slots[i];
        if (is_unboxed_pointer(assumed) && !is_same_unboxed_pointer(header->state, c->state, i)) {
            notes->slots[i].needs_box = c->needs_another_pass = true;
        }
        if (assumed->identity != 0) {
            const bool changed = note_knowledge(&notes->slots[i], assumed, slot_at(c, i));
            c->needs_another_pass = c->needs_another_pass || changed;
            note_place(&notes->slots[i], slot_at(c, i), is_first);
        }
    }
    if (!c->needs_another_pass) {
        conform(c, header->state);
    }
    emit_jump(&c->out, header->label);
    c->is_reachable = false;
    c->site = from;
}

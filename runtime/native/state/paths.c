/* Forks, threads and joins paths. */
#include "runtime/native/state/paths.h"

#include "runtime/native/state/boxing.h"
#include "runtime/native/state/conform.h"
#include "runtime/native/state/slots.h"

path *fork_path(compiler *c, bool is_cold) {
    path *made = take_memory(c, sizeof(path));
    fragment *before = begin_fragment(&c->out);
    *made = (path){c->out.current, copy_state(c), new_label(&c->out), is_cold || c->is_cold, NULL};
    emit_label(&c->out, made->label);
    c->out.current = before;
    return made;
}

void suspend_path(compiler *c, path **list) {
    if (c->is_reachable) {
        path *made = take_memory(c, sizeof(path));
        *made = (path){c->out.current, copy_state(c), 0, c->is_cold, *list};
        *list = made;
    }
    c->is_reachable = false;
}

void resume_path(compiler *c, const path *which) {
    restore_state(c, which->state);
    place_fragment(&c->out, which->code, which->is_cold ? SECTION_COLD : SECTION_HOT);
    c->out.current = which->code;
    c->is_cold = which->is_cold;
    c->is_reachable = true;
}

/* ---- Jumps ---- */

/* Where control goes from a site whose instruction needs no code on this path; otherwise NULL. This
 * turns a predicate's result, and the test of that result, into one branch. */
static const site *site_beyond(const compiler *c, const site *at) {
    const code *body = c->frame->body;
    const unit *pc = body->units + at->offset;
    const opcode op = opcode_at(pc);
    if (op == OP_RETURNED) {
        return at + 1;
    }
    if (op == OP_JUMP) {
        return site_at(body, pc + (int32_t)pc[1]);
    }
    if ((op != OP_IF_TRUE && op != OP_UNLESS_TRUE) || !slot_at(c, slot_of(c, pc[1]))->is_constant) {
        return NULL;
    }
    const bool jumps = is_true(slot_at(c, slot_of(c, pc[1]))->sample) == jumps_if_true(op);
    return jumps ? site_at(body, pc + (int32_t)pc[2]) : at + 1;
}

void go_to_site(compiler *c, const site *target) {
    if (!c->is_reachable) {
        return;
    }
    for (const site *further = target; further != NULL; further = site_beyond(c, further)) {
        target = further;
    }
    drop_dead_slots(c, target);
    suspend_path(c, &c->frame->arrivals[target - c->frame->body->sites]);
}

/* ---- Joins ---- */

/* The path whose registers the join keeps: the latest that is not cold. */
static const path *leader_of(const path *paths) {
    for (const path *each = paths; each != NULL; each = each->next) {
        if (!each->is_cold) {
            return each;
        }
    }
    return paths;
}

static void plan_slot(compiler *c, const path *paths, slot_index index, slot_state *slot) {
    const bool all_cold = leader_of(paths)->is_cold;
    const bool leader_has_general = slot->general != NO_MACHINE_REGISTER;
    bool is_same = true, all_general = true, any_floating = false, keeps_pointer = true;
    for (const path *each = paths; each != NULL; each = each->next) {
        const slot_state *other = &each->state->slots[index];
        is_same = is_same && other->identity == slot->identity;
        keeps_pointer = keeps_pointer && is_same_unboxed_pointer(paths->state, each->state, index);
        slot->is_constant =
            slot->is_constant && other->is_constant && other->sample == slot->sample;
        slot->sample = other->sample == slot->sample ? slot->sample : NULL;
        slot->known = either_of(slot->known, other->known);
        if (!each->is_cold || all_cold) {
            slot->is_stored = slot->is_stored && other->is_stored;
            all_general = all_general && other->general != NO_MACHINE_REGISTER;
            any_floating = any_floating || other->floating != NO_MACHINE_REGISTER;
        }
    }
    const bool unboxed =
        keeps_pointer || (!slot->is_constant && any_floating && slot->known.type == TYPE_FLONUM);
    const bool tagged =
        !slot->is_constant && (unboxed ? all_general : leader_has_general || !slot->is_stored);
    slot->identity = is_same ? slot->identity : ++c->latest_identity;
    slot->floating = unboxed ? ANY_MACHINE_REGISTER : NO_MACHINE_REGISTER;
    slot->general = tagged ? ANY_MACHINE_REGISTER : NO_MACHINE_REGISTER;
}

static bool has_checked(const frame_state *state, checked_variable variable) {
    for (uint32_t i = 0; i < state->checked_count; i++) {
        if (state->checked[i].cell == variable.cell &&
            state->checked[i].contents == variable.contents &&
            state->checked[i].identity == variable.identity) {
            return true;
        }
    }
    return false;
}

static void weaken_to(frame_state *joined, const frame_state *other) {
    joined->is_floating = joined->is_floating && other->is_floating;
    joined->is_polled = joined->is_polled && other->is_polled;
    joined->room = other->room < joined->room ? other->room : joined->room;
    joined->element.pointer = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < joined->checked_count; i++) {
        if (has_checked(other, joined->checked[i])) {
            joined->checked[kept++] = joined->checked[i];
        }
    }
    joined->checked_count = kept;
}

static const frame_state *plan_join(compiler *c, const path *paths) {
    const frame_state *model = leader_of(paths)->state;
    restore_state(c, model);
    frame_state *joined = copy_state(c);
    for (const path *each = paths; each != NULL; each = each->next) {
        weaken_to(joined, each->state);
    }
    for (slot_index i = 0; i < joined->size; i++) {
        if (joined->slots[i].identity != 0) {
            plan_slot(c, paths, i, &joined->slots[i]);
        }
    }
    assign_registers(c, joined, model);
    return joined;
}

void join_paths(compiler *c) {
    path **list = &c->frame->arrivals[c->site - c->frame->body->sites];
    if (c->is_reachable) {
        drop_dead_slots(c, c->site);
    }
    if (*list == NULL) {
        return;
    }
    suspend_path(c, list);
    const path *paths = *list;
    const path *leader = leader_of(paths);
    if (paths->next == NULL) {
        resume_path(c, leader);
        return;
    }
    const frame_state *joined = plan_join(c, paths);
    const machine_label label = new_label(&c->out);
    for (const path *each = paths; each != NULL; each = each->next) {
        if (each != leader) {
            resume_path(c, each);
            conform(c, joined);
            emit_jump(&c->out, label);
        }
    }
    resume_path(c, leader);
    conform(c, joined);
    emit_label(&c->out, label);
}

/* Makes exit records from the state of the slots. */
#include "runtime/native/state/exits.h"

#include "runtime/bytecode/feedback.h"

static size_t record_size(size_t count) {
    return sizeof(exit_record) + count * sizeof(unstored_slot);
}

static bool is_unstored(const slot_state *slot) {
    return slot->identity != 0 && !slot->is_stored;
}

/* Fields are set one by one in zeroed memory, so that records can be compared as bytes. */
static exit_record *make_record(const compiler *c, const exit_record *request) {
    size_t count = 0;
    if (c->is_between_frames) {
        give_up(c->out.memory);
    }
    for (slot_index i = 0; i < c->state->size; i++) {
        count += is_unstored(slot_at(c, i));
    }
    exit_record *made = take_memory(c, record_size(count));
    made->handler = request->handler;
    made->owner = c->owner;
    made->instruction = current_instruction(c);
    made->base = (uint16_t)c->frame->base;
    made->size = request->size;
    made->version = (uint8_t)c->version;
    made->miss = request->miss;
    made->result = request->result;
    made->number = request->number;
    for (slot_index i = 0; i < c->state->size; i++) {
        const slot_state *slot = slot_at(c, i);
        if (is_unstored(slot)) {
            unstored_slot *entry = &made->slots[made->count++];
            entry->slot = i;
            entry->general = slot->is_constant ? NO_MACHINE_REGISTER : slot->general;
            entry->floating = slot->is_constant ? NO_MACHINE_REGISTER : slot->floating;
            if (slot->is_constant) {
                entry->constant = slot->sample;
            } else if (is_unboxed_pointer(slot)) {
                entry->pointer_type = object_of(slot->known.shape);
            }
        }
    }
    return made;
}

static void emit_record(compiler *c, const exit_record *made) {
    emit_at_label(&c->out, MACHINE_DETOUR, emit_data(&c->out, made, record_size(made->count)));
}

machine_label exit_label(compiler *c, exit_reason reason) {
    const unsigned miss =
        (feedback_at(current_instruction(c)) & SEEN_MISS) != 0 ? SEEN_SECOND_MISS : SEEN_MISS;
    const exit_record *made =
        make_record(c, &(exit_record){.handler = leave_to_interpreter,
                                      .miss = reason == EXIT_MISS ? (uint8_t)miss : 0});
    const exit_record *latest = c->latest_exit;
    if (latest == NULL || latest->count != made->count ||
        memcmp(latest, made, record_size(made->count)) != 0) {
        c->latest_exit = made;
        c->latest_exit_label = new_label(&c->out);
        fragment *before = begin_labelled(&c->out, SECTION_COLD, c->latest_exit_label);
        emit_record(c, made);
        emit_at_label(&c->out, MACHINE_LEAVE, 0);
        c->out.current = before;
    }
    return c->latest_exit_label;
}

void emit_exit(compiler *c, exit_reason reason) {
    emit_jump(&c->out, exit_label(c, reason));
    c->is_reachable = false;
}

void emit_detour(compiler *c, const exit_record *request) {
    emit_record(c, make_record(c, request));
}

machine_label detour_label(compiler *c, const exit_record *request, machine_label back) {
    const machine_label label = new_label(&c->out);
    fragment *before = begin_labelled(&c->out, SECTION_COLD, label);
    emit_detour(c, request);
    emit_jump(&c->out, back);
    c->out.current = before;
    return label;
}

machine_label emit_handler(listing *out, detour_handler *handler) {
    detour_handler **word = arena_take(out->memory, sizeof handler);
    *word = handler;
    return emit_data(out, (const void *)word, sizeof handler);
}

machine_label shared_detour_label(compiler *c, machine_label data, machine_label back) {
    const machine_label label = new_label(&c->out);
    fragment *before = begin_labelled(&c->out, SECTION_COLD, label);
    emit_at_label(&c->out, MACHINE_DETOUR, data);
    emit_jump(&c->out, back);
    c->out.current = before;
    return label;
}

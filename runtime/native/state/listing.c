/* Builds the fragments of a listing. */
#include "runtime/native/state/listing.h"

fragment *begin_fragment(listing *out) {
    fragment *before = out->current;
    out->current = arena_take(out->memory, sizeof(fragment));
    return before;
}

void place_fragment(listing *out, fragment *which, section where) {
    if (!which->is_placed) {
        *(out->last[where] != NULL ? &out->last[where]->next : &out->first[where]) = which;
        out->last[where] = which;
        which->is_placed = true;
    }
}

fragment *begin_labelled(listing *out, section where, machine_label label) {
    fragment *before = begin_fragment(out);
    place_fragment(out, out->current, where);
    emit_label(out, label);
    return before;
}

void emit(listing *out, machine_instruction instruction) {
    listed_instruction *added = arena_take(out->memory, sizeof(listed_instruction));
    fragment *to = out->current;
    added->instruction = instruction;
    *(to->last != NULL ? &to->last->next : &to->first) = added;
    to->last = added;
    out->count++;
}

machine_label emit_data(listing *out, const void *bytes, size_t size) {
    const machine_label label = new_label(out);
    fragment *before = begin_fragment(out);
    place_fragment(out, out->current, SECTION_DATA);
    emit(out, (machine_instruction){.operation = MACHINE_DATA,
                                    .label = label,
                                    .number = (intptr_t)bytes,
                                    .offset = (int32_t)size});
    out->current = before;
    return label;
}

listing_mark mark_listing(const listing *out) {
    return (listing_mark){*out, out->current->last};
}

/* The marked fragment has a place, and at least its label. */
void restore_listing(listing *out, listing_mark mark) {
    *out = mark.whole;
    out->current->last = mark.last;
    mark.last->next = NULL;
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        if (out->last[i] != NULL) {
            out->last[i]->next = NULL;
        }
    }
}

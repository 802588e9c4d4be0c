/* Records the notes of where variables are. Open notes form a stack, linked through their NOTE_END
 * fields. */
#include "runtime/bytecode/variable-notes.h"

#include "runtime/optimise/term.h"

bool begin_note(context *cx, variable_notes *notes, value variable, inlining_number owner,
                variable_storage storage, value place, uint32_t offset) {
    if (!notes->wanted || is_hidden_variable(variable)) {
        return true;
    }
    const value note[NOTE_SIZE] = {[NOTE_VARIABLE] = original_variable(variable),
                                   [NOTE_OWNER] = make_fixnum(owner),
                                   [NOTE_STORAGE] = make_fixnum(storage),
                                   [NOTE_PLACE] = place,
                                   [NOTE_START] = make_fixnum((intptr_t)offset),
                                   [NOTE_END] = make_fixnum((intptr_t)notes->innermost)};
    for (size_t i = 0; i < NOTE_SIZE; i++) {
        if (!buffer_push(cx, &notes->items, note[i])) {
            return false;
        }
    }
    notes->innermost = notes->items.count;
    return true;
}

void end_notes(variable_notes *notes, size_t outer, uint32_t offset) {
    while (notes->innermost > outer) {
        value *note = &notes->items.items[notes->innermost - NOTE_SIZE];
        notes->innermost = (size_t)fixnum_of(note[NOTE_END]);
        note[NOTE_END] = make_fixnum((intptr_t)offset);
    }
}

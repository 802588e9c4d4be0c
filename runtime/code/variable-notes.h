/* Where a procedure's variables lie at each of its instructions, for a debugger. Only a user's code
 * has such notes, and nothing reads them while it runs. */
#ifndef RUNTIME_CODE_VARIABLE_NOTES_H
#define RUNTIME_CODE_VARIABLE_NOTES_H

#include "runtime/value/buffer.h"

typedef enum {
    STORED_PLAINLY, /* its place is a capture: a register, or ~index for a free variable */
    STORED_IN_BOX,  /* the same, but that holds its box */
    STORED_NOWHERE, /* its place is its constant value, or ABSENT once it has been overwritten */
} variable_storage;

/* A code's `variables` is a vector of notes, each of this many items. A note holds for the
 * instructions that begin in [start, end), and hides the earlier ones; but those of free
 * variables, which come last, hide none. */
typedef enum {
    NOTE_VARIABLE,
    NOTE_STORAGE,
    NOTE_PLACE,
    NOTE_START,
    NOTE_END,
    NOTE_SIZE
} note_field;

/* All zeroes takes no notes. */
typedef struct {
    bool wanted;
    value_buffer items;
    size_t innermost; /* where the latest note that has no end yet stops in `items`, or 0 */
} variable_notes;

/* Begins a note at that offset, unless no source can name the variable. */
bool begin_note(context *cx, variable_notes *notes, value variable, variable_storage storage,
                value place, uint32_t offset);

/* Ends those that were begun since `innermost` was `outer`. */
void end_notes(variable_notes *notes, size_t outer, uint32_t offset);

#endif

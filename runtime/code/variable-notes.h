/* Debug information: notes of where a procedure's variables are at each of its instructions.
 * Built-in code has none, and the interpreter never reads them. */
#ifndef RUNTIME_CODE_VARIABLE_NOTES_H
#define RUNTIME_CODE_VARIABLE_NOTES_H

#include "runtime/value/buffer.h"

/* What a note's NOTE_PLACE is. */
typedef enum {
    STORED_PLAINLY, /* where the value is: a register, or ~index for a slot of the closure */
    STORED_IN_BOX,  /* where the variable's box is, in the same form */
    STORED_NOWHERE, /* the variable's constant value, or ABSENT if its register was reused */
} variable_storage;

/* The fields of a note. A code's `variables` is a flat vector of notes, NOTE_SIZE items each. A
 * note applies to the instructions whose offsets are in [start, end). Where two apply to one name,
 * the later shadows the earlier, except that the notes of free variables, which come last, shadow
 * none. */
typedef enum {
    NOTE_VARIABLE,
    NOTE_STORAGE,
    NOTE_PLACE,
    NOTE_START,
    NOTE_END,
    NOTE_SIZE
} note_field;

/* The notes of a procedure that is being assembled. None is taken unless `wanted` is set. */
typedef struct {
    bool wanted;
    value_buffer items;
    size_t innermost; /* the index in `items` just past the innermost open note, or 0 */
} variable_notes;

/* Opens a note that starts at `offset`, unless the variable is hidden. False if the heap is full,
 * or after an interrupt. */
bool begin_note(context *cx, variable_notes *notes, value variable, variable_storage storage,
                value place, uint32_t offset);

/* Closes, at `offset`, each note that was opened since `innermost` had the value `outer`. */
void end_notes(variable_notes *notes, size_t outer, uint32_t offset);

#endif

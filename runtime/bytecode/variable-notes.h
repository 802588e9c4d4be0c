/* Debug information: notes of where a procedure's variables are at each of its instructions.
 * Built-in code has no notes, and the interpreter never reads any. */
#ifndef RUNTIME_BYTECODE_VARIABLE_NOTES_H
#define RUNTIME_BYTECODE_VARIABLE_NOTES_H

#include "runtime/bytecode/code.h"
#include "runtime/value/buffer.h"

/* How a variable is stored. This is a note's NOTE_STORAGE field, and it decides what the NOTE_PLACE
 * field means. A *location* is a register number, or ~index for a slot of the closure. */
typedef enum {
    STORED_PLAINLY, /* NOTE_PLACE is the location of the variable's value */
    STORED_IN_BOX,  /* NOTE_PLACE is the location of a box that contains the value */
    /* The variable has no location. NOTE_PLACE is its constant value, or ABSENT if its register has
     * been reused and the value is lost. */
    STORED_NOWHERE,
} variable_storage;

/* The fields of a note. A code's `variables` is a flat vector of notes, NOTE_SIZE items each. A
 * note applies to the instructions whose offsets are in [start, end). If two notes apply to one
 * name, the later note shadows the earlier. The notes of free variables are an exception: they come
 * last, but shadow no other note. */
typedef enum {
    NOTE_VARIABLE,
    NOTE_OWNER, /* the inlining_number of the call that binds the variable */
    NOTE_STORAGE,
    NOTE_PLACE,
    NOTE_START,
    NOTE_END,
    NOTE_SIZE
} note_field;

/* The notes of a procedure that is being assembled. Notes are recorded only if `wanted` is set. */
typedef struct {
    bool wanted;
    value_buffer items;
    size_t innermost; /* the index in `items` just past the innermost open note, or 0 */
} variable_notes;

/* Opens a note that starts at `offset`, unless the variable is hidden. False if the heap is full,
 * or after an interrupt. */
bool begin_note(context *cx, variable_notes *notes, value variable, inlining_number owner,
                variable_storage storage, value place, uint32_t offset);

/* Closes, at `offset`, each note that was opened since `innermost` had the value `outer`. */
void end_notes(variable_notes *notes, size_t outer, uint32_t offset);

#endif

/* Emits exits (see runtime/native/exit/detours.h). An exit describes the slots as they are when it
 * is made, so nothing may move a value between making an exit and the branch to it. */
#ifndef RUNTIME_NATIVE_STATE_EXITS_H
#define RUNTIME_NATIVE_STATE_EXITS_H

#include "runtime/native/state/compiler.h"

typedef enum {
    /* The case is left to the interpreter: a poll, an error, or something else that is rare. */
    EXIT_PLANNED,
    /* A guess has failed, and a new version could do better. */
    EXIT_MISS
} exit_reason;

/* The label of code that has the interpreter go on from the start of the current instruction. */
machine_label exit_label(compiler *c, exit_reason reason);

/* Ends the path with such an exit. */
void emit_exit(compiler *c, exit_reason reason);

/* Emits a detour through an exit. `request` has its handler, and the fields that this needs. */
void emit_detour(compiler *c, const exit_record *request);

/* Emits that detour in the cold section, and gives its label. It comes back to `back`. */
machine_label detour_label(compiler *c, const exit_record *request, machine_label back);

/* Emits the data of a detour that needs no exit, only its handler, and gives its label. */
machine_label emit_handler(listing *out, detour_handler *handler);

/* Like detour_label, for a detour whose data has that label. */
machine_label shared_detour_label(compiler *c, machine_label data, machine_label back);

#endif

/* The procedure that is being lowered: its registers, and where its variables are. */
#ifndef RUNTIME_CODE_FRAME_PLAN_H
#define RUNTIME_CODE_FRAME_PLAN_H

#include "runtime/code/analyse-variables.h"

/* Register 0 holds the closure, and the arguments follow it. The rest are handed out like a stack:
 * whoever takes some puts `top` back. */
typedef struct {
    assembler out;
    const map *variables;
    map *settled;
    value self; /* the variable that names this procedure's own closure, or #f */
    uint32_t top, frame_size;
    value_buffer captured;
    map capture_indexes;
} frame_plan;

uint32_t take_registers(frame_plan *plan, uint32_t count);

/* Gives the variable its register, which holds its value now, and boxes that if need be. */
void place_variable(frame_plan *plan, const node *source, value variable, uint32_t location);

/* Tells a debugger that the variable has its value from here on. */
void reveal_variable(frame_plan *plan, value variable);

/* Tells it of those that the finished procedure has captured. */
void reveal_captures(frame_plan *plan);

/* Where the variable's value, or its box, is: a register, or ~index for a free variable. */
unit capture_of(frame_plan *plan, value variable);

static inline bool is_register(unit capture) {
    return (int32_t)capture >= 0;
}

/* A register that holds the variable's value or box: its own, or else `spare`. */
uint32_t load_variable(frame_plan *plan, const node *source, value variable, uint32_t spare);

void emit_move(frame_plan *plan, const node *source, uint32_t to, uint32_t from);

/* Makes a closure of the code in a register. A variable that has no value yet is left for
 * patch_closure to fill in. */
void emit_closure(frame_plan *plan, const code *body, uint32_t location);

/* Fills in those that were awaited: the ones in the registers after `own`, up to `last`. */
void patch_closure(frame_plan *plan, const code *body, uint32_t location, uint32_t own,
                   uint32_t last);

#endif

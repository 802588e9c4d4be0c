/* The state of code generation for one procedure: its register allocation, and its free variables,
 * which are found as they are first used. */
#ifndef RUNTIME_BYTECODE_FRAME_PLAN_H
#define RUNTIME_BYTECODE_FRAME_PLAN_H

#include "runtime/bytecode/analyse-variables.h"

typedef struct value_receiver value_receiver;

/* Register 0 has the closure, and the arguments follow it. The rest are allocated like a stack: a
 * function frees those that it took by restoring `top`. */
typedef struct {
    assembler out;
    const map *variables;   /* maps each variable to its variable_facts */
    map *boxed_or_constant; /* for the code object; filled in after code generation */
    value home;             /* the environment that the code was written in; #f for built-in code */
    value self;             /* the variable that names this procedure's own closure, or #f */
    uint32_t top;           /* the first free register */
    uint32_t frame_size;    /* the highest that `top` has been */
    value_buffer captured;  /* the free variables, in the order of the closure's slots */
    map capture_indexes;    /* maps each free variable to its index in `captured` */
    const value_receiver *receiver; /* for the let-values whose producer is being compiled */
} frame_plan;

/* Allocates `count` consecutive registers, and returns the first. */
uint32_t take_registers(frame_plan *plan, uint32_t count);

/* Assigns the variable the register `location`, which already has its initial value. For a boxed
 * variable, it emits code to box that value. */
void place_variable(frame_plan *plan, const node *source, value variable, uint32_t location);

/* As place_variable, but leaves it to the caller to call note_location. */
void assign_register(frame_plan *plan, const node *source, value variable, uint32_t location);

/* Notes for a debugger where the variable's value is, from the next instruction on. */
void note_location(frame_plan *plan, value variable);

/* Notes for a debugger where each free variable is. Call it after the last instruction. */
void note_free_variables(frame_plan *plan);

/* Where the variable's value or box is, as a *capture*: a register, or ~index for a slot of the
 * running closure. A free variable is given its slot the first time that this is asked. */
unit capture_of(frame_plan *plan, value variable);

/* Whether a capture is a register, and not a slot of the closure. */
static inline bool is_register(unit capture) {
    return (int32_t)capture >= 0;
}

/* Returns a register that has the variable's value or box. For a variable of this frame, that is
 * its own register. For a free variable, emits a load into `spare`, and returns `spare`. */
uint32_t load_variable(frame_plan *plan, const node *source, value variable, uint32_t spare);

/* Emits a move between two registers, unless they are the same. */
void emit_move(frame_plan *plan, const node *source, uint32_t to, uint32_t from);

/* Emits code to make a closure of `body`, the code of `source`, in the register `location`. The
 * slot of a letrec variable that is not yet initialised gets a placeholder, for patch_closure to
 * replace. */
void emit_closure(frame_plan *plan, const node *source, const code *body, uint32_t location);

/* Emits code to replace the placeholders that emit_closure left in the closure at `location`. Call
 * it once all the closures of the letrec's run of lambdas are allocated. `own` is the register of
 * this closure's variable, and `last` is the register of the run's last variable. The placeholders
 * stand for the variables whose registers come after `own`, up to and including `last`. */
void patch_closure(frame_plan *plan, const node *source, const code *body, uint32_t location,
                   uint32_t own, uint32_t last);

#endif

/* Compiles the instructions for top-level variables, boxes and closures. */
#ifndef RUNTIME_NATIVE_COMPILE_VARIABLES_H
#define RUNTIME_NATIVE_COMPILE_VARIABLES_H

#include "runtime/native/compile/operation.h"

/* What the variable has now, as a sample; or NULL. */
value sample_of_variable(const compiler *c, value variable);

/* Loads a cell's contents into a slot, even if they are ABSENT. */
void load_variable_contents(compiler *c, slot_index slot, value variable);

/* Exits with a miss unless the variable has that value, and puts the value in the slot. This check
 * is all that a redefinition needs, for the next call on any thread to see it. */
void require_variable(compiler *c, slot_index slot, value variable, value contents);

void compile_global(compiler *c, const operation *op, value variable);
void compile_set_global(compiler *c, const operation *op, value variable);
void compile_free(compiler *c, const operation *op, uint32_t index);
void compile_unbox(compiler *c, const operation *op);
void compile_set_box(compiler *c, const operation *op);

/* `captures` is a "c" operand. */
void compile_closure(compiler *c, const operation *op, const code *body, const unit *captures);
void compile_patch(compiler *c, const operation *op, uint32_t index);

#endif

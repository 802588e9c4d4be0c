/* Junctions: loops, and the places at which the interpreter enters machine code.
 *
 * The state at a loop's header must suit the jumps back to it, which are compiled later. So the
 * compiler begins with what holds on the way in, notes how each jump back differs, and makes
 * another pass with those notes. They also move a check out of the loop, and keep a flonum unboxed
 * in it. */
#ifndef RUNTIME_NATIVE_COMPILE_LOOPS_H
#define RUNTIME_NATIVE_COMPILE_LOOPS_H

#include "runtime/native/state/compiler.h"

/* Compiles the current instruction, which is OP_JUNCTION. */
void compile_junction(compiler *c);

/* Ends the path with a jump back to a junction of the current frame. */
void jump_back(compiler *c, const site *junction);

/* Makes the state that of a frame at a junction, which any code may have made: its live slots are
 * stored, and nothing is known of them. Samples stay, being only guesses. */
void assume_nothing_at(compiler *c, const site *junction);

/* Has the label's address stored in the word, once the code is installed. */
void publish(compiler *c, const void **word, machine_label label);

#endif

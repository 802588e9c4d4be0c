/* A *sample* is what a variable has while its user is being compiled. The compiler guesses that it
 * will have the same later, and the machine code checks that. */
#ifndef RUNTIME_NATIVE_STATE_SAMPLES_H
#define RUNTIME_NATIVE_STATE_SAMPLES_H

#include "runtime/native/state/compiler.h"

/* Whether this version may guess at all. */
bool may_guess(const compiler *c);

/* Keeps a procedure, a box or a C type alive while compiling, and gives it back. Gives NULL for any
 * other value, or if there are too many. */
value sample_of(const compiler *c, value seen);

/* Whether a procedure's source is small, with all its constants, so that keeping it costs little.
 */
bool holds_little(const code *body);

/* Keeps a value alive for as long as the machine code. Until that is installed, a sample or the
 * code that is being compiled must lead to it. */
void keep_with_code(compiler *c, value item);

#endif

/* The inline expansions of numeric primitives, for the table in primitives.c. Each does fixnums or
 * flonums, as plan_numbers says, and calls the primitive for any other plan. */
#ifndef RUNTIME_NATIVE_COMPILE_NUMERIC_PRIMITIVES_H
#define RUNTIME_NATIVE_COMPILE_NUMERIC_PRIMITIVES_H

#include "runtime/native/compile/operation.h"

/* `which` is the machine_operation for a flonum, or for the bitwise ones that for a fixnum. */
void expand_sign_change(compiler *c, const operation *call, int which);
void expand_bitwise(compiler *c, const operation *call, int which);

/* `relation` is the machine_relation that the result has to the other operand; or, for parity, that
 * the lowest bit has to zero. */
void expand_extreme(compiler *c, const operation *call, int relation);
void expand_parity(compiler *c, const operation *call, int relation);

/* These ignore `detail`. */
void expand_square(compiler *c, const operation *call, int detail);
void expand_root(compiler *c, const operation *call, int detail);
void expand_inexact(compiler *c, const operation *call, int detail);
void expand_exact(compiler *c, const operation *call, int detail);
void expand_shift(compiler *c, const operation *call, int detail);

#endif

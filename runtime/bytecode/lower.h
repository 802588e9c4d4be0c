/* Lowering: from the portable form to bytecode. */
#ifndef RUNTIME_BYTECODE_LOWER_H
#define RUNTIME_BYTECODE_LOWER_H

#include "runtime/value/context.h"

/* Lowers a top-level expression, which has no free local variables. Returns a closure of no
 * arguments that evaluates it, or FAILED. If a cell is already sealed and bound, its value may be
 * inlined. `home` becomes the closure's LAMBDA_HOME. */
value lower(context *cx, value expression, value home);

/* Lowers a lambda without the code that encloses it, as when an image restores a closure. `outer`
 * is a list with a (variable . is-boxed) for each free variable. Returns the code object, FAILED,
 * or #f if the lambda assigns a free variable that has no box. */
value lower_inner(context *cx, value lambda, value outer);

#endif

/* Constant folding: calls a pure primitive while compiling. */
#ifndef RUNTIME_OPTIMISE_FOLD_H
#define RUNTIME_OPTIMISE_FOLD_H

#include "runtime/value/context.h"

enum { MOST_FOLDED_OPERANDS = 4 };

/* The result of calling `procedure` on the arguments. ABSENT unless the procedure is a pure
 * primitive, the call cannot raise, and the result is no heap object. FAILED if the heap is full,
 * or after an interrupt. */
value fold_call(context *cx, value procedure, const value *arguments, size_t count);

#endif

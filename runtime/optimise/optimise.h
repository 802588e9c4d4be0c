/* The optimiser, which stands between the portable form and bytecode. See doc/optimiser.md. */
#ifndef RUNTIME_OPTIMISE_OPTIMISE_H
#define RUNTIME_OPTIMISE_OPTIMISE_H

#include "runtime/optimise/built-ins.h"

/* Makes a tree of terms (see term.h) that behaves as the NODE_LAMBDA does, which it leaves as it
 * was. FAILED if the heap or the C stack is full, or after an interrupt. */
value optimise(context *cx, value lambda, source_finder *source_of);

#endif

/* The built-in procedures that are inlined where they are given a known procedure. */
#ifndef RUNTIME_OPTIMISE_BUILT_INS_H
#define RUNTIME_OPTIMISE_BUILT_INS_H

#include "runtime/code/node.h"

/* Gives the NODE_LAMBDA of a closure; or #f if the closure has free variables. */
typedef value source_finder(value procedure);

/* The portable form of the call's operator, if that is one of these procedures; or #f. */
value inlinable_built_in(const node *call, source_finder *source_of);

#endif

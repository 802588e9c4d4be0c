/* Compiles a call, in the cheapest way that what is known or guessed of its callee allows. */
#ifndef RUNTIME_NATIVE_COMPILE_CALLS_H
#define RUNTIME_NATIVE_COMPILE_CALLS_H

#include "runtime/native/compile/operation.h"

/* Compiles the clause of `c->frame`, from the current path on. Inlining calls back to it. */
typedef void clause_compiler(compiler *c);

void compile_call(compiler *c, operation *call, clause_compiler *compile_clause);

#endif

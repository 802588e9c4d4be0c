/* Compiles a call, in the cheapest way that what is known or guessed of its callee allows. */
#ifndef RUNTIME_NATIVE_COMPILE_CALLS_H
#define RUNTIME_NATIVE_COMPILE_CALLS_H

#include "runtime/native/compile/inlining.h"

void compile_call(compiler *c, operation *call, clause_compiler *compile_clause);

#endif

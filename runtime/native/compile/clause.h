/* Walks a clause's bytecode, and has each instruction compiled. */
#ifndef RUNTIME_NATIVE_COMPILE_CLAUSE_H
#define RUNTIME_NATIVE_COMPILE_CLAUSE_H

#include "runtime/native/state/compiler.h"

/* Compiles the clause of `c->frame`, from the current path on. No path is current afterwards. */
void compile_clause(compiler *c);

#endif

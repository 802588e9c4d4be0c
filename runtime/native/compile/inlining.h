/* Inlines small procedures. Only a *leaf* is inlined: one whose own calls are all expanded or
 * inlined. If it called out, the return would come to its own machine code and not to this copy.
 * The way to find out is to try, and to go back if that fails. */
#ifndef RUNTIME_NATIVE_COMPILE_INLINING_H
#define RUNTIME_NATIVE_COMPILE_INLINING_H

#include "runtime/native/compile/callee.h"

/* Compiles the clause of `c->frame`, from the current path on. Inlining calls back to it. */
typedef void clause_compiler(compiler *c);

/* Compiles the call by inlining that clause of the callee. False, with nothing changed, if the
 * clause is too large or is no leaf. */
bool try_inlining(compiler *c, const operation *call, const expected_callee *target,
                  const clause *chosen, clause_compiler *compile_clause);

#endif

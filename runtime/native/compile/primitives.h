/* The primitives that have no instruction of their own, but that machine code does without a call.
 */
#ifndef RUNTIME_NATIVE_COMPILE_PRIMITIVES_H
#define RUNTIME_NATIVE_COMPILE_PRIMITIVES_H

#include "runtime/native/compile/operation.h"

/* Compiles a call of `call->primitive`, which takes that many arguments. */
void compile_primitive_call(compiler *c, const operation *call);

/* These two also serve the instructions for characters. `relation` is a machine_relation. */
void compile_character_comparison(compiler *c, const operation *test, int relation);
void compile_character_code(compiler *c, const operation *op);

#endif

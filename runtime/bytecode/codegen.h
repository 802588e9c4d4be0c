/* Code generation, the last pass of lowering: from an analysed lambda to bytecode. */
#ifndef RUNTIME_BYTECODE_CODEGEN_H
#define RUNTIME_BYTECODE_CODEGEN_H

#include "runtime/value/map.h"

/* The code object for a NODE_LAMBDA, or FAILED. The code of the lambdas nested in it is reached
 * through that object's constants. `variables` is what analyse_variables found for that lambda. */
value generate_code(context *cx, value lambda, const map *variables);

#endif

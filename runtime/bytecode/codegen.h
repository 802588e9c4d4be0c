/* Code generation, the last pass of lowering: from an analysed lambda to bytecode. */
#ifndef RUNTIME_BYTECODE_CODEGEN_H
#define RUNTIME_BYTECODE_CODEGEN_H

#include "runtime/value/map.h"

/* The code object for a NODE_LAMBDA, or FAILED. The code of the lambdas nested in it is reached
 * through that object's constants. `variables` is what analyse_variables found for that lambda.
 * `from_terms` says that the lambda is the optimiser's result, and not the portable form. */
value generate_code(context *cx, value lambda, const map *variables, bool from_terms);

#endif

/* Compiles a call of a foreign function whose parameters and result are all scalars. */
#ifndef FFI_NATIVE_CALL_H
#define FFI_NATIVE_CALL_H

#include "runtime/native/compile/callee.h"

/* As a c_compiler's compile_call, for a callee that is taken to be a foreign function. */
bool compile_foreign_call(compiler *c, const operation *call, const expected_callee *target);

#endif

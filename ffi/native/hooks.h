/* The compiler to machine code's knowledge of C, for the world. */
#ifndef FFI_NATIVE_HOOKS_H
#define FFI_NATIVE_HOOKS_H

#include "runtime/native/compile/c-compiler.h"

extern const c_compiler the_c_compiler;

#endif

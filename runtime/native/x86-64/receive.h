/* How C functions take their arguments on x86-64. */
#ifndef RUNTIME_NATIVE_X86_64_RECEIVE_H
#define RUNTIME_NATIVE_X86_64_RECEIVE_H

#include "runtime/native/machine/c-calls.h"

extern const c_convention x86_c_convention;

#endif

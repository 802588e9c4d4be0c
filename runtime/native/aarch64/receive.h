/* How C functions take their arguments on AArch64. */
#ifndef RUNTIME_NATIVE_AARCH64_RECEIVE_H
#define RUNTIME_NATIVE_AARCH64_RECEIVE_H

#include "runtime/native/machine/c-calls.h"

extern const c_convention aarch64_c_convention;

#endif

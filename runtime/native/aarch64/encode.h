/* The encoder for little-endian AArch64. It is portable C, and the same for every system. */
#ifndef RUNTIME_NATIVE_AARCH64_ENCODE_H
#define RUNTIME_NATIVE_AARCH64_ENCODE_H

#include "runtime/native/machine/machine.h"

/* Where each routine of conventions.c begins, from the address in x22. */
enum {
    AARCH64_CALL_C = 0,
    AARCH64_CALL_C_BY_JUMP = 32,
    AARCH64_LEAVE = 64,
    AARCH64_DETOUR_BY_JUMP = 96,
    AARCH64_DETOUR = 128
};

/* Where machine_enter's frame has the address at which machine code resumes, from x29. */
enum { AARCH64_RESUMPTION_SLOT = 48 };

/* A guarded control stack faults at a `ret` that matches no `bl`, so code for one has `only_jumps`.
 */
bool encode_aarch64(bool only_jumps, const machine_program *program, machine_code *out);

#endif

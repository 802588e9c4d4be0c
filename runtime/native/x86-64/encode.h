/* The encoder for x86-64. It is portable C, and is told of the system's conventions. */
#ifndef RUNTIME_NATIVE_X86_64_ENCODE_H
#define RUNTIME_NATIVE_X86_64_ENCODE_H

#include "runtime/native/machine/machine.h"

typedef enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15
} x86_register;

/* Where machine_enter keeps the addresses of its routines, relative to rbp. */
enum { X86_CALL_C_SLOT = -48, X86_DETOUR_SLOT = -56, X86_LEAVE_SLOT = -64 };

enum { X86_GENERAL_COUNT = 9 };

typedef struct {
    /* By machine_register. None is rsp, rbp, or r11, which is the encoder's scratch register. */
    uint8_t general[THREAD_REGISTER + 1];

    /* Register n is xmm n. The next after these is TEMPORARY, and the one after that is scratch. */
    unsigned floating_count;

    /* A shadow stack faults at a `ret` that matches no `call`, so code for one has neither. It
     * jumps to these two routines instead of calling those in the slots. */
    bool only_jumps;
    uintptr_t call_c_by_jump, detour_by_jump;
} x86_conventions;

bool encode_x86_64(const x86_conventions *conventions, const machine_program *program,
                   machine_code *out);

#endif

/* What the back end for this processor provides: an encoder of instruction.h's instructions, and
 * the routines through which machine code is entered, and calls C.
 *
 * Machine code has no frame of its own on the C stack. It runs in machine_enter's, and calls C only
 * through routines that have unwind tables for that frame. So a debugger, pthread_exit and a C++
 * exception all pass through it. */
#ifndef RUNTIME_NATIVE_MACHINE_MACHINE_H
#define RUNTIME_NATIVE_MACHINE_MACHINE_H

#include "runtime/native/machine/c-calls.h"

typedef struct {
    const machine_instruction *instructions;
    size_t count;
    size_t label_count;
} machine_program;

/* The encoded program runs at any address that is a multiple of MACHINE_ALIGNMENT. The arrays are
 * malloc'd, for the caller to free. */
typedef struct {
    uint8_t *bytes;
    size_t size;
    uint32_t *label_offsets; /* by label; undefined for a label that was not placed */
} machine_code;

enum { MACHINE_ALIGNMENT = 64 };

typedef struct {
    unsigned general_count, floating_count; /* the registers that the compiler may allocate */
    const c_convention *convention;

    /* False, with nothing to free, if memory runs out or if a branch cannot reach its label. */
    bool (*encode)(const machine_program *program, machine_code *out);
} back_end;

/* The back end for this processor, or NULL if there is none. Any thread may ask. */
const back_end *machine_back_end(void);

/* Runs machine code from the LABEL at `address` until it leaves. The first three arguments go to
 * the fixed registers, and `first` to register 0. All other general registers are cleared, as they
 * are for CALL_C, so that the collector does not take a stale pointer for a root. */
uintptr_t machine_enter(void *frame, void *activation, void *thread, const void *address,
                        uintptr_t first);

/* The registers at a DETOUR, by their numbers. They lie on the C stack. */
typedef struct {
    uintptr_t general[THREAD_REGISTER + 1];
    double floating[TEMPORARY + 1];
} machine_registers;

/* Gets the DATA that it is the first word of. If it returns true, the machine code goes on after
 * the DETOUR, with the registers as the handler has left them. If it returns false, the machine
 * code leaves, as by LEAVE. */
typedef bool detour_handler(machine_registers *registers, const void *data);

#endif

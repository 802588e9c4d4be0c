/* The fixed entries, and the routines that receive a call from C. A routine takes its c_receiver in
 * x17. */
#include "runtime/native/aarch64/receive.h"

#include "runtime/native/aarch64/hints.h"
#include "runtime/native/machine/directives.h"
#include "runtime/native/machine/processor.h"

#ifdef AARCH64_BACK_END

#include "runtime/native/machine/receive-routines.h"

/* clang-format off */
#ifdef __APPLE__
#define PACKS_STACK true
#define ADDRESS_TO_X17(name) "adrp x17, " name "@PAGE\n add x17, x17, " name "@PAGEOFF\n"
#else
#define PACKS_STACK false
#define ADDRESS_TO_X17(name) "adrp x17, " name "\n add x17, x17, :lo12:" name "\n"
#endif

#define SAVE_GENERAL \
    "stp x0, x1, [sp, #16]\n stp x2, x3, [sp, #32]\n stp x4, x5, [sp, #48]\n stp x6, x7, [sp, #64]\n"
#define SAVE_FLOATING \
    "stp d0, d1, [sp, #80]\n stp d2, d3, [sp, #96]\n stp d4, d5, [sp, #112]\n stp d6, d7, [sp, #128]\n"
#define ROUTINE(name, saves) \
    ASM_BEGIN(name) \
    BTI_JC \
    SIGN_RETURN \
    "stp x29, x30, [sp, #-144]!\n" \
    ".cfi_def_cfa_offset 144\n .cfi_offset x29, -144\n .cfi_offset x30, -136\n" \
    "mov x29, sp\n" \
    saves \
    "add x0, sp, #16\n mov x1, x17\n ldr x16, [x17, #8]\n" \
    "blr x16\n" \
    "fmov d0, x0\n" \
    "ldp x29, x30, [sp], #144\n .cfi_def_cfa_offset 0\n .cfi_restore x29\n .cfi_restore x30\n" \
    AUTHENTICATE_RETURN \
    "ret\n" \
    ASM_END(name)

__asm__(
    ROUTINE("machine_receive_words", SAVE_GENERAL)
    ROUTINE("machine_receive_all", SAVE_GENERAL SAVE_FLOATING)

    ASM_BEGIN("machine_fixed_entries")
    ".set " ASM_LOCAL("offset") ", 0\n"
    ".rept 256\n"
    BTI_C
    ADDRESS_TO_X17(ASM_NAME("machine_fixed_receivers"))
    "ldr x17, [x17, #" ASM_LOCAL("offset") "]\n"
    "ldr x16, [x17]\n"
    "br x16\n"
    "brk #0\n brk #0\n"
    ".set " ASM_LOCAL("offset") ", " ASM_LOCAL("offset") " + 8\n"
    ".endr\n"
    ASM_END("machine_fixed_entries"));
/* clang-format on */

USED_BY_ASM const c_receiver *machine_fixed_receivers[FIXED_ENTRY_COUNT];

const c_convention aarch64_c_convention = {.general_count = MOST_ARGUMENT_REGISTERS,
                                           .floating_count = MOST_ARGUMENT_REGISTERS,
                                           .packs_stack = PACKS_STACK,
                                           .received_size = sizeof(received_arguments),
                                           .has_thread_pointer = HAS_THREAD_POINTER,
                                           RECEIVE_ROUTINES};

#endif

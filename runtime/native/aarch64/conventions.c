/* How machine code meets C on AArch64: the routines that enter machine code and call C for it.
 *
 *     x8, x0 to x7, x9 to x15   registers 0 to 15       d0 to d7, d24 to d31   registers 0 to 15
 *     x17                       TEMPORARY               d16                    TEMPORARY
 *     x19 to x21                the fixed registers
 *     x22                       the address of the first routine
 *     x16, x30                  scratch
 *
 * The routines are all parts of machine_enter, and find its frame through x29, so one unwind table
 * describes them. While C runs, the address at which machine code resumes is in that frame. */
#include "runtime/native/aarch64/encode.h"
#include "runtime/native/aarch64/hints.h"
#include "runtime/native/aarch64/receive.h"
#include "runtime/native/machine/directives.h"
#include "runtime/native/machine/processor.h"
#include "runtime/native/machine/shadow-stack.h"

#ifdef AARCH64_BACK_END

/* clang-format off */

_Static_assert(AARCH64_CALL_C == 0 && AARCH64_CALL_C_BY_JUMP == 32 && AARCH64_LEAVE == 64 &&
               AARCH64_DETOUR_BY_JUMP == 96 && AARCH64_DETOUR == 128 &&
               AARCH64_RESUMPTION_SLOT == 48, "each routine but the last takes 32 bytes");
#define ROUTINE(name) ".p2align 5\n" ASM_LOCAL(name) ":\n" BTI_JC
#define RESUMPTION "[x29, #48]"

/* Moves the registers to or from a machine_registers at sp. */
_Static_assert(sizeof(machine_registers) == 296 && offsetof(machine_registers, floating) == 160,
               "the routines know the layout of machine_registers");
#define TRANSFER(pair, single) \
    pair " x8, x0, [sp]\n"          pair " x1, x2, [sp, #16]\n" \
    pair " x3, x4, [sp, #32]\n"     pair " x5, x6, [sp, #48]\n" \
    pair " x7, x9, [sp, #64]\n"     pair " x10, x11, [sp, #80]\n" \
    pair " x12, x13, [sp, #96]\n"   pair " x14, x15, [sp, #112]\n" \
    pair " x17, x19, [sp, #128]\n"  pair " x20, x21, [sp, #144]\n" \
    pair " d0, d1, [sp, #160]\n"    pair " d2, d3, [sp, #176]\n" \
    pair " d4, d5, [sp, #192]\n"    pair " d6, d7, [sp, #208]\n" \
    pair " d24, d25, [sp, #224]\n"  pair " d26, d27, [sp, #240]\n" \
    pair " d28, d29, [sp, #256]\n"  pair " d30, d31, [sp, #272]\n" \
    single " d16, [sp, #288]\n"

/* Takes the DATA in x16, and ends with the address to resume at in x30. The block's padding is
 * cleared, since the collector scans it. Only the low bit of a bool is defined. */
#define DETOUR \
    "sub sp, sp, #304\n" \
    TRANSFER("stp", "str") \
    "str xzr, [sp, #296]\n" \
    "mov x0, sp\n mov x1, x16\n ldr x16, [x16]\n" \
    "blr x16\n" \
    "mov w16, w0\n" \
    TRANSFER("ldp", "ldr") \
    "add sp, sp, #304\n" \
    "tbz w16, #0, " ASM_LOCAL("leave") "\n" \
    "ldr x30, " RESUMPTION "\n"

__asm__(
    ASM_BEGIN("machine_enter")
    BTI_C
    SIGN_RETURN
    "stp x29, x30, [sp, #-64]!\n"
    ".cfi_def_cfa_offset 64\n .cfi_offset x29, -64\n .cfi_offset x30, -56\n"
    "mov x29, sp\n .cfi_def_cfa_register x29\n"
    "stp x19, x20, [sp, #16]\n .cfi_offset x19, -48\n .cfi_offset x20, -40\n"
    "stp x21, x22, [sp, #32]\n .cfi_offset x21, -32\n .cfi_offset x22, -24\n"
    "stp xzr, xzr, " RESUMPTION "\n"
    "mov x19, x0\n mov x20, x1\n mov x21, x2\n mov x16, x3\n mov x8, x4\n"
    "adr x22, " ASM_LOCAL("call_c") "\n"
    "mov x0, #0\n mov x1, #0\n mov x2, #0\n mov x3, #0\n mov x4, #0\n mov x5, #0\n mov x6, #0\n"
    "mov x7, #0\n mov x9, #0\n mov x10, #0\n mov x11, #0\n mov x12, #0\n mov x13, #0\n"
    "mov x14, #0\n mov x15, #0\n mov x17, #0\n"
    "br x16\n"

    ROUTINE("call_c")
    "str x30, " RESUMPTION "\n"
    "blr x8\n"
    "ldr x30, " RESUMPTION "\n"
    "mov x8, x0\n"
    "ret\n"

    /* Before it jumps to a routine, machine code stores the address to resume at. */
    ROUTINE("call_c_by_jump")
    "blr x8\n"
    "ldr x16, " RESUMPTION "\n"
    "mov x8, x0\n"
    "br x16\n"

    ROUTINE("leave")
    ".cfi_remember_state\n"
    "mov x0, x8\n"
    "mov sp, x29\n"
    "ldp x19, x20, [sp, #16]\n"
    "ldp x21, x22, [sp, #32]\n"
    "ldp x29, x30, [sp], #64\n .cfi_def_cfa sp, 0\n"
    ".cfi_restore x19\n .cfi_restore x20\n .cfi_restore x21\n .cfi_restore x22\n"
    ".cfi_restore x29\n .cfi_restore x30\n"
    AUTHENTICATE_RETURN
    "ret\n"
    ".cfi_restore_state\n"

    ROUTINE("detour_by_jump")
    "b " ASM_LOCAL("rest_of_detour_by_jump") "\n"

    ROUTINE("detour")
    "str x30, " RESUMPTION "\n"
    DETOUR
    "ret\n"

    ASM_LOCAL("rest_of_detour_by_jump") ":\n"
    DETOUR
    "br x30\n"
    ASM_END("machine_enter"));
/* clang-format on */

static bool encode_with_calls(const machine_program *program, machine_code *out) {
    return encode_aarch64(false, program, out);
}

static bool encode_with_jumps(const machine_program *program, machine_code *out) {
    return encode_aarch64(true, program, out);
}

/* chkfeat clears bit 0 of x16 if this thread has a guarded control stack. */
static bool has_shadow_stack(void) {
    register uint64_t lacking __asm__("x16") = 1;
    __asm__ volatile(CHKFEAT_X16 : "+r"(lacking));
    return lacking == 0;
}

const back_end *shadow_stack_back_end(void) {
    static const back_end with_jumps = {MOST_REGISTERS, MOST_REGISTERS, &aarch64_c_convention,
                                        encode_with_jumps};
    return &with_jumps;
}

const back_end *machine_back_end(void) {
    static const back_end with_calls = {MOST_REGISTERS, MOST_REGISTERS, &aarch64_c_convention,
                                        encode_with_calls};
    return has_shadow_stack() ? shadow_stack_back_end() : &with_calls;
}

#endif

/* How machine code meets C on x86-64, under System V and Windows: which register is which, and the
 * routines that enter machine code and call C for it.
 *
 * The routines are all parts of machine_enter, and find its frame through rbp, so one unwind table
 * describes them. While C runs, the address at which machine code resumes is in r12. */
#include "runtime/native/machine/directives.h"
#include "runtime/native/machine/processor.h"
#include "runtime/native/machine/shadow-stack.h"
#include "runtime/native/x86-64/encode.h"
#include "runtime/native/x86-64/receive.h"

#ifdef X86_64_BACK_END

/* clang-format off */
#define FIXED_REGISTERS \
    [TEMPORARY] = R10, [FRAME_REGISTER] = RBX, [ACTIVATION_REGISTER] = R14, [THREAD_REGISTER] = R15

#ifdef _WIN32

/* Few, since machine_enter must save those from xmm6 on. */
#define FLOATING_COUNT 9
#define EACH_FLOATING(X) X(0, 0) X(1, 1) X(2, 2) X(3, 3) X(4, 4) X(5, 5) X(6, 6) X(7, 7) X(8, 8) \
    X(16, 9)

#define GENERAL_REGISTERS {RAX, RCX, RDX, R8, R9, RSI, RDI, R12, R13, FIXED_REGISTERS}
#define ARGUMENT_REGISTERS(X) X(1, rcx) X(2, rdx) X(3, r8) X(4, r9) X(5, rsi) X(6, rdi)
#define FIRST_ARGUMENT "%rcx"
#define SECOND_ARGUMENT "%rdx"
#define SHADOW_SPACE "32"
#define CLEAR_CALLEE_SAVED "xor %esi, %esi\n xor %edi, %edi\n xor %r13d, %r13d\n"

/* From rsp upward: the shadow space, the three slots, xmm6 to xmm10, and what was pushed. */
#define PUSH(r) "push %" #r "\n .seh_pushreg %" #r "\n"
#define EACH_KEPT_XMM(X) X(6, 64) X(7, 80) X(8, 96) X(9, 112) X(10, 128)
#define KEEP_XMM(n, at) "movaps %xmm" #n ", " #at "(%rsp)\n .seh_savexmm %xmm" #n ", " #at "\n"
#define RESTORE_XMM(n, at) "movaps " #at " - 96(%rbp), %xmm" #n "\n"
#define PROLOGUE \
    PUSH(rbp) PUSH(rbx) PUSH(r12) PUSH(r13) PUSH(r14) PUSH(r15) PUSH(rsi) PUSH(rdi) \
    "sub $152, %rsp\n .seh_stackalloc 152\n" \
    "lea 96(%rsp), %rbp\n .seh_setframe %rbp, 96\n" \
    EACH_KEPT_XMM(KEEP_XMM) \
    ".seh_endprologue\n" \
    "mov %rcx, %rbx\n mov %rdx, %r14\n mov %r8, %r15\n mov %r9, %r11\n mov 160(%rbp), %rax\n"
#define EPILOGUE \
    EACH_KEPT_XMM(RESTORE_XMM) \
    "lea 56(%rbp), %rsp\n" \
    "pop %rdi\n pop %rsi\n pop %r15\n pop %r14\n pop %r13\n pop %r12\n pop %rbx\n pop %rbp\n ret\n"

#else

#define FLOATING_COUNT 14
#define EACH_FLOATING(X) X(0, 0) X(1, 1) X(2, 2) X(3, 3) X(4, 4) X(5, 5) X(6, 6) X(7, 7) X(8, 8) \
    X(9, 9) X(10, 10) X(11, 11) X(12, 12) X(13, 13) X(16, 14)

#define GENERAL_REGISTERS {RAX, RDI, RSI, RDX, RCX, R8, R9, R12, R13, FIXED_REGISTERS}
#define ARGUMENT_REGISTERS(X) X(1, rdi) X(2, rsi) X(3, rdx) X(4, rcx) X(5, r8) X(6, r9)
#define FIRST_ARGUMENT "%rdi"
#define SECOND_ARGUMENT "%rsi"
#define SHADOW_SPACE "0"
#define CLEAR_CALLEE_SAVED "xor %r13d, %r13d\n"

/* From rsp upward: the three slots, and what was pushed. */
#define PUSH(r, at) "push %" #r "\n .cfi_offset %" #r ", " #at "\n"
#define POP(r) "pop %" #r "\n .cfi_restore %" #r "\n"
#define PROLOGUE \
    "push %rbp\n .cfi_def_cfa_offset 16\n .cfi_offset %rbp, -16\n" \
    "mov %rsp, %rbp\n .cfi_def_cfa_register %rbp\n" \
    PUSH(rbx, -24) PUSH(r12, -32) PUSH(r13, -40) PUSH(r14, -48) PUSH(r15, -56) \
    "sub $24, %rsp\n" \
    "mov %rdi, %rbx\n mov %rsi, %r14\n mov %rdx, %r15\n mov %rcx, %r11\n mov %r8, %rax\n"
#define EPILOGUE \
    "lea -40(%rbp), %rsp\n" \
    POP(r15) POP(r14) POP(r13) POP(r12) POP(rbx) POP(rbp) \
    ".cfi_def_cfa %rsp, 8\n ret\n"

#endif

#define EACH_GENERAL(X) X(0, rax) ARGUMENT_REGISTERS(X) X(7, r12) X(8, r13) \
    X(16, r10) X(17, rbx) X(18, r14) X(19, r15)

/* A detour's machine_registers lie above the shadow space, and below the address that was pushed. */
_Static_assert(sizeof(machine_registers) == 296 && offsetof(machine_registers, floating) == 160,
               "the routines know the layout of machine_registers");
#define BLOCK_SIZE "(" SHADOW_SPACE " + 296)"
#define GENERAL_AT(n) SHADOW_SPACE " + 8 * " #n "(%rsp)"
#define FLOATING_AT(n) SHADOW_SPACE " + 160 + 8 * " #n "(%rsp)"
#define SAVE_GENERAL(n, r) "mov %" #r ", " GENERAL_AT(n) "\n"
#define LOAD_GENERAL(n, r) "mov " GENERAL_AT(n) ", %" #r "\n"
#define SAVE_FLOATING(n, xmm) "movsd %xmm" #xmm ", " FLOATING_AT(n) "\n"
#define LOAD_FLOATING(n, xmm) "movsd " FLOATING_AT(n) ", %xmm" #xmm "\n"

/* Takes the DATA in r11, and the address to resume at on the stack, where it also leaves it. The
 * unused parts of the block are cleared, since the collector scans them. */
#define DETOUR \
    "sub $" BLOCK_SIZE ", %rsp\n" \
    EACH_GENERAL(SAVE_GENERAL) \
    EACH_FLOATING(SAVE_FLOATING) \
    "xorps %xmm0, %xmm0\n" \
    "movups %xmm0, " GENERAL_AT(9) "\n movups %xmm0, " GENERAL_AT(11) "\n" \
    "movups %xmm0, " GENERAL_AT(13) "\n movsd %xmm0, " GENERAL_AT(15) "\n" \
    "movups %xmm0, " FLOATING_AT(14) "\n" \
    "mov " BLOCK_SIZE "(%rsp), %r12\n" \
    "movq $0, " BLOCK_SIZE "(%rsp)\n" \
    CLEAR_CALLEE_SAVED \
    "lea " GENERAL_AT(0) ", " FIRST_ARGUMENT "\n" \
    "mov %r11, " SECOND_ARGUMENT "\n" \
    "call *(%r11)\n" \
    "test %al, %al\n" \
    "mov %r12, " BLOCK_SIZE "(%rsp)\n" \
    EACH_GENERAL(LOAD_GENERAL) \
    EACH_FLOATING(LOAD_FLOATING) \
    "lea " BLOCK_SIZE "(%rsp), %rsp\n" \
    "jz " ASM_LOCAL("abandon") "\n"

_Static_assert(X86_CALL_C_SLOT == -48 && X86_DETOUR_SLOT == -56 && X86_LEAVE_SLOT == -64,
               "machine_enter fills the slots");

__asm__(
    ASM_BEGIN("machine_enter")
    "endbr64\n"
    PROLOGUE
    "lea " ASM_LOCAL("call_c") "(%rip), %rcx\n mov %rcx, -48(%rbp)\n"
    "lea " ASM_LOCAL("detour") "(%rip), %rcx\n mov %rcx, -56(%rbp)\n"
    "lea " ASM_LOCAL("leave") "(%rip), %rcx\n mov %rcx, -64(%rbp)\n"
    "xor %ecx, %ecx\n xor %edx, %edx\n xor %esi, %esi\n xor %edi, %edi\n xor %r8d, %r8d\n"
    "xor %r9d, %r9d\n xor %r10d, %r10d\n xor %r12d, %r12d\n xor %r13d, %r13d\n"
    "notrack jmp *%r11\n"

    ".p2align 5\n"
    ASM_LOCAL("call_c") ":\n"
    "endbr64\n"
    "pop %r12\n"
    CLEAR_CALLEE_SAVED
    "call *%rax\n"
    "push %r12\n"
    "ret\n"

    ASM_LOCAL("detour") ":\n"
    "endbr64\n"
    DETOUR
    "ret\n"

    /* Takes the address to resume at in r12. */
    ASM_ENTRY("machine_call_c_by_jump")
    CLEAR_CALLEE_SAVED
    "call *%rax\n"
    "notrack jmp *%r12\n"

    /* Takes the DATA on the stack, on top of the address to resume at. */
    ASM_ENTRY("machine_detour_by_jump")
    "pop %r11\n"
    DETOUR
    "pop %r11\n"
    "notrack jmp *%r11\n"

    ASM_LOCAL("abandon") ":\n"
    "pop %r11\n"
    ASM_LOCAL("leave") ":\n"
    "endbr64\n"
    EPILOGUE
    ASM_END("machine_enter"));
/* clang-format on */

void machine_call_c_by_jump(void);
void machine_detour_by_jump(void);

static bool encode_with_calls(const machine_program *program, machine_code *out) {
    static const x86_conventions conventions = {.general = GENERAL_REGISTERS,
                                                .floating_count = FLOATING_COUNT};
    return encode_x86_64(&conventions, program, out);
}

static bool encode_with_jumps(const machine_program *program, machine_code *out) {
    const x86_conventions conventions = {.general = GENERAL_REGISTERS,
                                         .floating_count = FLOATING_COUNT,
                                         .only_jumps = true,
                                         .call_c_by_jump = (uintptr_t)machine_call_c_by_jump,
                                         .detour_by_jump = (uintptr_t)machine_detour_by_jump};
    return encode_x86_64(&conventions, program, out);
}

/* rdssp does nothing where there is no shadow stack, even on a processor that predates it. */
static bool has_shadow_stack(void) {
    uint64_t pointer = 0;
    __asm__ volatile("rdsspq %0" : "+r"(pointer));
    return pointer != 0;
}

const back_end *shadow_stack_back_end(void) {
    static const back_end with_jumps = {X86_GENERAL_COUNT, FLOATING_COUNT, &x86_c_convention,
                                        encode_with_jumps};
    return &with_jumps;
}

const back_end *machine_back_end(void) {
    static const back_end with_calls = {X86_GENERAL_COUNT, FLOATING_COUNT, &x86_c_convention,
                                        encode_with_calls};
    return has_shadow_stack() ? shadow_stack_back_end() : &with_calls;
}

#endif

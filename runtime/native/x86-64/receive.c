/* The fixed entries, and the routines that receive a call from C, under System V and Windows. A
 * routine takes its c_receiver in r10. */
#include "runtime/native/x86-64/receive.h"

#include "runtime/native/machine/directives.h"
#include "runtime/native/machine/processor.h"

#ifdef X86_64_BACK_END

#include "runtime/native/machine/receive-routines.h"

/* From rsp upward: any shadow space, the received_arguments, a word of padding, and the return
 * address. */
enum { RECEIVED_SIZE = sizeof(received_arguments) + 16 };

/* clang-format off */
#ifdef _WIN32
#define SHADOW_SPACE "32"
#define OPEN_FRAME "sub $168, %rsp\n .seh_stackalloc 168\n .seh_endprologue\n"
#define NO_FRAME ".seh_endprologue\n"
#define CLOSE_FRAME "add $168, %rsp\n"
#define EACH_GENERAL(X) X(0, rcx) X(1, rdx) X(2, r8) X(3, r9)
#define EACH_FLOATING(X) X(0) X(1) X(2) X(3)
#define PASS_ARGUMENTS "lea 32(%rsp), %rcx\n mov %r10, %rdx\n"
#define REGISTERS .general_count = 4, .floating_count = 4, .is_positional = true, .shadow_size = 32
#else
#define SHADOW_SPACE "0"
#define OPEN_FRAME "sub $136, %rsp\n .cfi_def_cfa_offset 144\n"
#define NO_FRAME ""
#define CLOSE_FRAME "add $136, %rsp\n .cfi_def_cfa_offset 8\n"
#define EACH_GENERAL(X) X(0, rdi) X(1, rsi) X(2, rdx) X(3, rcx) X(4, r8) X(5, r9)
#define EACH_FLOATING(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define PASS_ARGUMENTS "mov %rsp, %rdi\n mov %r10, %rsi\n"
#define REGISTERS .general_count = 6, .floating_count = 8
#endif

#define SAVE_GENERAL(n, r) "mov %" #r ", " SHADOW_SPACE " + 8 * " #n "(%rsp)\n"
#define SAVE_FLOATING(n) "movsd %xmm" #n ", " SHADOW_SPACE " + 64 + 8 * " #n "(%rsp)\n"
#define ROUTINE(name, saves) \
    ASM_BEGIN(name) \
    "endbr64\n" \
    OPEN_FRAME \
    saves \
    PASS_ARGUMENTS \
    "call *8(%r10)\n" \
    "movq %rax, %xmm0\n" \
    CLOSE_FRAME \
    "ret\n" \
    ASM_END(name)

__asm__(
    ROUTINE("machine_receive_words", EACH_GENERAL(SAVE_GENERAL))
    ROUTINE("machine_receive_all", EACH_GENERAL(SAVE_GENERAL) EACH_FLOATING(SAVE_FLOATING))

    ASM_BEGIN("machine_fixed_entries")
    NO_FRAME
    ".set " ASM_LOCAL("offset") ", 0\n"
    ".rept 256\n"
    "endbr64\n"
    "mov " ASM_NAME("machine_fixed_receivers") " + " ASM_LOCAL("offset") "(%rip), %r10\n"
    "jmp *(%r10)\n"
    ".fill 18, 1, 0xcc\n"
    ".set " ASM_LOCAL("offset") ", " ASM_LOCAL("offset") " + 8\n"
    ".endr\n"
    ASM_END("machine_fixed_entries"));
/* clang-format on */

USED_BY_ASM const c_receiver *machine_fixed_receivers[FIXED_ENTRY_COUNT];

const c_convention x86_c_convention = {REGISTERS, .received_size = RECEIVED_SIZE,
                                       .has_thread_pointer = HAS_THREAD_POINTER, RECEIVE_ROUTINES};

#endif

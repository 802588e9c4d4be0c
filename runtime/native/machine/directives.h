/* The assembler's directives for a hidden function in a top-level asm, in each object format. */
#ifndef RUNTIME_NATIVE_MACHINE_DIRECTIVES_H
#define RUNTIME_NATIVE_MACHINE_DIRECTIVES_H

/* ASM_ENTRY names a further way into the function, for C to take its address. ASM_LOCAL makes the
 * name of a label that stays out of the symbol table, and ASM_NAME that of a C variable. */
/* clang-format off */
#if defined(__APPLE__)
#define ASM_ENTRY(name) \
    ".globl _" name "\n.private_extern _" name "\n.alt_entry _" name "\n_" name ":\n"
#define ASM_BEGIN(name) \
    ".pushsection __TEXT,__text,regular,pure_instructions\n.p2align 4\n" \
    ".globl _" name "\n.private_extern _" name "\n_" name ":\n.cfi_startproc\n"
#define ASM_END(name) ".cfi_endproc\n.popsection\n"
#define ASM_LOCAL(name) "Lmachine_" name
#define ASM_NAME(name) "_" name
#elif defined(_WIN32)
#define ASM_ENTRY(name) ".globl " name "\n" name ":\n"
#define ASM_BEGIN(name) \
    ".text\n.p2align 4\n.def " name "; .scl 2; .type 32; .endef\n.seh_proc " name "\n" \
    ASM_ENTRY(name)
#define ASM_END(name) ".seh_endproc\n"
#define ASM_LOCAL(name) ".Lmachine_" name
#define ASM_NAME(name) name
#else
#define ASM_ENTRY(name) ".globl " name "\n.hidden " name "\n" name ":\n"
#define ASM_BEGIN(name) \
    ".pushsection .text\n.p2align 4\n.type " name ", %function\n" ASM_ENTRY(name) ".cfi_startproc\n"
#define ASM_END(name) ".cfi_endproc\n.size " name ", . - " name "\n.popsection\n"
#define ASM_LOCAL(name) ".Lmachine_" name
#define ASM_NAME(name) name
#endif
/* clang-format on */

/* For a C variable that assembler text addresses relative to itself. */
#ifdef _WIN32
#define USED_BY_ASM __attribute__((used))
#else
#define USED_BY_ASM __attribute__((used, visibility("hidden")))
#endif

#endif

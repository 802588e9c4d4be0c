/* Clears machine registers whose stale contents the collector would take for roots. */
#ifndef THREADS_OS_REGISTERS_H
#define THREADS_OS_REGISTERS_H

/* On POWER, getcontext shows bdwgc the volatile vector registers. A pointer that memcpy leaves in
 * one may stay for as long as the thread lives, and so keep the whole of an endless stream
 * alive. */
static inline void sys_forget_scratch_registers(void) {
#if defined(__powerpc__) && defined(__ALTIVEC__)
    __asm__ volatile(
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19\n"
        "vxor \\n, \\n, \\n\n"
        ".endr" ::
            : "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12",
              "v13", "v14", "v15", "v16", "v17", "v18", "v19");
#endif
}

#endif

/* Guards the read of a thread-local that may be the thread's first. On x86-64, some versions of
 * glibc overwrite the vector registers during that read, unknown to the compiler; see
 * m4/foster.m4. */
#ifndef RUNTIME_OS_VECTOR_REGISTERS_H
#define RUNTIME_OS_VECTOR_REGISTERS_H

/* Tells the compiler that the vector registers are lost here. Put it both before and after the
 * read, so that nothing is kept in them across it. It emits no instruction. */
__attribute__((always_inline)) static inline void discard_vector_registers(void) {
#if defined(__x86_64__) && defined(__ELF__) && defined(__SSE2__)
    __asm__ volatile(""
                     :
                     :
                     : "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
                       "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
#ifdef __AVX512F__
    __asm__ volatile(""
                     :
                     :
                     : "memory", "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22",
                       "xmm23", "xmm24", "xmm25", "xmm26", "xmm27", "xmm28", "xmm29", "xmm30",
                       "xmm31");
#endif
#endif
}

#endif

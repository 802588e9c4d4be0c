/* The floating-point environment around an entry from the host. Scheme runs with the default
 * rounding and no traps, and the host gets back its own modes and exception flags. */
#ifndef RUNTIME_OS_FLOATING_H
#define RUNTIME_OS_FLOATING_H

#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>

/* <fenv.h> alone would cost more than the rest of a callback, so the two commonest machines use
 * their registers. */
#if defined(__x86_64__)

enum {
    SSE_FLAGS = 0x3f,
    SSE_DEFAULT = 0x1f80,
    X87_MODES = 0xc3f, /* rounding and trap masks; systems differ in the default precision */
    X87_DEFAULT = 0x3f
};

/* The x87's flags are slow to read, and only long double arithmetic raises them. Code that does any
 * must put them back itself. */
typedef struct {
    uint32_t sse;
    uint16_t x87;
    bool unusual; /* the host has modes of its own, and `whole` is saved */
    fenv_t whole;
} floating_state;

/* MinGW's fesetenv does not set all of these. They are passed by address, since the instructions
 * read memory: a copy would lengthen the wait of the next stmxcsr. */
static inline void set_registers(const uint32_t *sse, const uint16_t *x87) {
    __asm__ volatile("ldmxcsr %0; fldcw %1" : : "m"(*sse), "m"(*x87));
}

static inline void floating_enter(floating_state *host) {
    __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(host->sse), "=m"(host->x87));
    host->unusual =
        (host->sse & ~(uint32_t)SSE_FLAGS) != SSE_DEFAULT || (host->x87 & X87_MODES) != X87_DEFAULT;
    if (__builtin_expect(host->unusual, 0)) {
        fegetenv(&host->whole);
        fesetenv(FE_DFL_ENV);
        const uint32_t sse = SSE_DEFAULT;
        const uint16_t x87 = (uint16_t)((host->x87 & ~X87_MODES) | X87_DEFAULT);
        set_registers(&sse, &x87);
    }
}

static inline void floating_leave(const floating_state *host) {
    if (__builtin_expect(host->unusual, 0)) {
        fesetenv(&host->whole);
    }
    set_registers(&host->sse, &host->x87);
}

#elif defined(__aarch64__)

typedef struct {
    uint64_t control, status;
} floating_state;

static inline floating_state floating_now(void) {
    floating_state now;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(now.control), "=r"(now.status));
    return now;
}

static inline void floating_enter(floating_state *host) {
    *host = floating_now();
    if (host->control != 0) {
        __asm__ volatile("msr fpcr, xzr");
    }
}

static inline void floating_leave(const floating_state *host) {
    const floating_state now = floating_now();
    if (now.control != host->control) {
        __asm__ volatile("msr fpcr, %0" : : "r"(host->control));
    }
    if (now.status != host->status) {
        __asm__ volatile("msr fpsr, %0" : : "r"(host->status));
    }
}

#else

typedef fenv_t floating_state;

static inline void floating_enter(floating_state *host) {
    fegetenv(host);
    fesetenv(FE_DFL_ENV);
}

static inline void floating_leave(const floating_state *host) {
    fesetenv(host);
}

#endif

#endif

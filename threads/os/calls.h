/* The calling thread's C backtrace, from the compiler's unwinder. */
#ifndef THREADS_OS_CALLS_H
#define THREADS_OS_CALLS_H

#include <stddef.h>
#include <stdint.h>

#define SYS_NOT_ON_STACK SIZE_MAX

typedef struct {
    uintptr_t return_address;
    /* Where the return address is stored on the stack, in bytes above sys_calls's `low`.
     * SYS_NOT_ON_STACK if it was not found there. */
    size_t offset;
} sys_call;

/* Walks the calling thread's stack, and stores up to `most` return addresses in `calls`, innermost
 * first. A return address is included only if the frame that it returns to has its low end above
 * `low`, and not above `high`. Returns how many were stored. The walk may end early at code that
 * has no unwind tables. */
size_t sys_calls(const char *low, const char *high, sys_call *calls, size_t most);

#endif

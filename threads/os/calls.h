/* The calling thread's C backtrace, from the compiler's unwinder. */
#ifndef THREADS_OS_CALLS_H
#define THREADS_OS_CALLS_H

#include <stddef.h>
#include <stdint.h>

#define SYS_NOT_ON_STACK SIZE_MAX

typedef struct {
    uintptr_t return_address;
    size_t offset; /* from `low` to the word that contains it, or SYS_NOT_ON_STACK */
} sys_call;

/* Stores up to `most` calls, innermost first, whose callers' frames begin in (low, high]. Returns
 * how many, which may be too few where code has no unwind tables. */
size_t sys_calls(const char *low, const char *high, sys_call *calls, size_t most);

#endif

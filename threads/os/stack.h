/* What the systems' stack queries share. */
#ifndef THREADS_OS_STACK_H
#define THREADS_OS_STACK_H

#include "threads/os/sys.h"

/* The size that is assumed for a main stack with no limit. Such a stack may grow until it meets a
 * mapping, but malloc may later make one below it. */
enum { UNLIMITED_MAIN_STACK = 256 << 20 };

/* The stack of `size` bytes that ends at `high`. A size that would reach address zero stands for no
 * limit. */
static inline foster_stack stack_below(void *high, uintmax_t size) {
    size_t usable = size < (uintptr_t)high ? (size_t)size : UNLIMITED_MAIN_STACK;
    return (foster_stack){(char *)high - usable, high};
}

static inline bool stack_contains(foster_stack stack, const void *address) {
    return (uintptr_t)stack.low < (uintptr_t)address && (uintptr_t)address <= (uintptr_t)stack.high;
}

#endif

/* Clears stale words from the C stack, which a conservative collector would take for roots. */
#ifndef COMMON_OS_WIPE_STACK_H
#define COMMON_OS_WIPE_STACK_H

#include <string.h>

/* Zeroes the stack below the caller, where the frames of its next calls will lie. */
__attribute__((noinline, unused, no_sanitize("address"))) static void sys_wipe_stack(void) {
    char unused_stack[4096];
    memset(unused_stack, 0, sizeof unused_stack);
    __asm__ volatile("" : : "r"(unused_stack) : "memory");
}

#endif

/* Stack discovery on Linux, through pthread_getattr_np. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "threads/os/getattr.h"
#include "threads/os/stack-initial.h"

#include <sys/syscall.h>
#include <unistd.h>

bool sys_stack_bounds(foster_stack *out) {
    bool found = reported_bounds(out, NULL);

    /* A thread that forked has the process's id too, so the addresses must agree as well. */
    foster_stack initial;
    if (syscall(SYS_gettid) != getpid() || !initial_bounds(&initial) ||
        !stack_contains(initial, found ? out->high : __builtin_frame_address(0))) {
        return found;
    }
    if (!found) { /* glibc needs /proc */
        *out = initial;
        return true;
    }
#ifdef __GLIBC__
    /* glibc knows where another mapping cuts the stack short. */
    if (stack_contains(initial, out->low)) {
        return true;
    }
#endif
    out->low = initial.low; /* musl reports only what is mapped so far */
    return true;
}

/* Tests of where a frame lies on its thread's C stack. The bounds come from os/stack-*.c, which
 * record.c asks once for each thread. */
#ifndef THREADS_BASE_STACK_BOUNDS_H
#define THREADS_BASE_STACK_BOUNDS_H

#include "common/os/fiber-stack.h"
#include "threads/base/record.h"

/* The C stack that an allocation or a collection needs. bdwgc uses about 26 KB. */
enum { COLLECTOR_STACK = 30 * 1024 };

/* Whether `address` is on the thread's own stack. False for an address on a fiber or a signal
 * stack, and where the bounds are unknown. */
static inline bool record_stack_contains(const thread_record *r, const void *address) {
    uintptr_t low = (uintptr_t)r->head.stack.low;
    return (uintptr_t)address - low < (uintptr_t)r->head.stack.high - low;
}

/* Whether `frame` is known to have less than `room` bytes of stack below it. For a frame that is
 * not on the thread's own stack, the subtraction wraps or is large. */
static inline bool record_lacks_room(const thread_record *r, const void *frame, size_t room) {
    if (!record_stack_contains(r, frame) && sys_fiber_room(frame) < room) {
        return true;
    }
    return (uintptr_t)frame - (uintptr_t)r->head.stack.low < room &&
           record_stack_contains(r, frame);
}

#endif

/* The bounds of the running fiber's stack. Only Windows reports them. */
#ifndef COMMON_OS_FIBER_STACK_H
#define COMMON_OS_FIBER_STACK_H

#include <foster/threads.h>

#include <stdint.h>

#define SYS_UNKNOWN_ROOM SIZE_MAX

#ifdef _WIN32
__declspec(dllimport) void __stdcall GetCurrentThreadStackLimits(uintptr_t *, uintptr_t *);
__declspec(dllimport) int __stdcall SetThreadStackGuarantee(unsigned long *);

/* The usable part of the running stack. From its low end, a stack has a page that is never used,
 * the room that the system guarantees to an overflow's handler (two pages at least), and the guard
 * page. */
static inline foster_stack sys_running_stack(void) {
    enum { PAGE = 4096, LEAST_GUARANTEE = 2 * PAGE };
    uintptr_t low;
    uintptr_t high;
    unsigned long guarantee = 0; /* zero reads the guarantee without changing it */
    GetCurrentThreadStackLimits(&low, &high);
    SetThreadStackGuarantee(&guarantee);
    low += PAGE + (guarantee > LEAST_GUARANTEE ? guarantee : LEAST_GUARANTEE) + PAGE;
    return (foster_stack){(void *)low, (void *)high};
}

/* The bytes of stack below `here`, or SYS_UNKNOWN_ROOM if `here` is not on the stack that the
 * system reports. That happens when a coroutine library switches stacks without telling the
 * system. */
static inline size_t sys_fiber_room(const void *here) {
    const foster_stack stack = sys_running_stack();
    const uintptr_t room = (uintptr_t)here - (uintptr_t)stack.low;
    return room < (uintptr_t)stack.high - (uintptr_t)stack.low ? room : SYS_UNKNOWN_ROOM;
}
#else
static inline size_t sys_fiber_room(const void *here) {
    (void)here;
    return SYS_UNKNOWN_ROOM;
}
#endif

#endif

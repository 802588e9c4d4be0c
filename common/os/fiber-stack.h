/* The bounds of the running fiber's stack. Only Windows reports them. */
#ifndef COMMON_OS_FIBER_STACK_H
#define COMMON_OS_FIBER_STACK_H

#include <foster/threads.h>

#include <stdint.h>

#define SYS_UNKNOWN_ROOM SIZE_MAX

#ifdef _WIN32
__declspec(dllimport) void __stdcall GetCurrentThreadStackLimits(uintptr_t *, uintptr_t *);
__declspec(dllimport) int __stdcall SetThreadStackGuarantee(unsigned long *);

/* The system raises an overflow on reaching the room that it guarantees to a handler, which is two
 * pages at least. Below that lies a page that is never used, and above it the guard. */
static inline foster_stack sys_running_stack(void) {
    enum { PAGE = 4096, LEAST_GUARANTEE = 2 * PAGE };
    uintptr_t low;
    uintptr_t high;
    unsigned long guarantee = 0; /* which only asks */
    GetCurrentThreadStackLimits(&low, &high);
    SetThreadStackGuarantee(&guarantee);
    low += PAGE + (guarantee > LEAST_GUARANTEE ? guarantee : LEAST_GUARANTEE) + PAGE;
    return (foster_stack){(void *)low, (void *)high};
}

/* A library of coroutines may switch stacks without the system's knowledge. */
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

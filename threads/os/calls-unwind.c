/* Walks part of the C stack, and finds where each return address is kept. */
#include "threads/os/calls.h"

#include <unwind.h>

typedef struct {
    uintptr_t low, high;
    uintptr_t callee; /* the low end of the frame last visited, which the next frame called */
    sys_call *calls;
    size_t count, most;
} walk;

/* The offset of the word that contains the return address `wanted`. Each architecture keeps that in
 * its own place, but most do so within the callee's frame. */
__attribute__((no_sanitize("address", "thread"))) static size_t
find_word(const walk *w, uintptr_t caller, uintptr_t wanted) {
    for (uintptr_t at = caller - sizeof wanted; at >= w->callee; at -= sizeof wanted) {
        if (*(const uintptr_t *)at == wanted) {
            return at - w->low;
        }
    }
    return SYS_NOT_ON_STACK;
}

#if defined(__arm__) && !defined(__ARM_DWARF_EH__)
/* Arm's own unwinder sets no CFA in a backtrace, and its IP lacks the stored word's Thumb bit. */
enum { ARM_SP = 13, ARM_PC = 15 };
#define LOW_END(frame) _Unwind_GetGR(frame, ARM_SP)
#define RETURN_ADDRESS(frame) _Unwind_GetGR(frame, ARM_PC)
#else
/* For a given frame, _Unwind_GetCFA returns the canonical frame address (CFA) of its callee, which
 * is the given frame's own low end. */
#define LOW_END(frame) _Unwind_GetCFA(frame)
#define RETURN_ADDRESS(frame) _Unwind_GetIP(frame)
#endif

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *data) {
    walk *w = data;
    uintptr_t caller = LOW_END(frame);
    if (caller > w->high || w->count == w->most) {
        return _URC_END_OF_STACK;
    }
    if (caller > w->low) {
        uintptr_t address = RETURN_ADDRESS(frame);
        w->calls[w->count++] = (sys_call){address, find_word(w, caller, address)};
        w->callee = caller;
    }
    return _URC_NO_REASON;
}

size_t sys_calls(const char *low, const char *high, sys_call *calls, size_t most) {
    walk w = {(uintptr_t)low, (uintptr_t)high, (uintptr_t)low, calls, 0, most};
    _Unwind_Backtrace(visit_frame, &w);
    return w.count;
}

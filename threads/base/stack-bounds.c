/* Stack discovery for the host and the runtime: where the C stack is, and how much of it is left.
 * Each system's own query is in os/stack-*.c. */
#include "threads/base/host-state.h"
#include "threads/base/record.h"
#include "threads/base/status.h"

foster_status foster_stack_bounds(foster_stack *out) {
    if (out == NULL) {
        return refuse_with(FOSTER_INVALID_ARGUMENT, "foster_stack_bounds was given NULL");
    }
    saved_host_state saved = host_state_save();
    bool found = sys_stack_bounds(out);
    host_state_restore(saved);
    if (!found) {
        *out = (foster_stack){NULL, NULL};
        return refuse_with(FOSTER_SYSTEM_ERROR, "the system would not say where the stack is");
    }
    return FOSTER_OK;
}

size_t foster_thread_room(const foster_thread *thread) {
    const void *frame = __builtin_frame_address(0);
    if (record_stack_contains((const thread_record *)thread, frame)) {
        return (uintptr_t)frame - (uintptr_t)thread->stack.low;
    }
    const size_t known = sys_fiber_room(frame);
    if (known != SYS_UNKNOWN_ROOM) {
        return known;
    }
    size_t used = (uintptr_t)thread->span_base - (uintptr_t)frame;
    return used < FOSTER_ASSUMED_ROOM ? FOSTER_ASSUMED_ROOM - used : 0;
}

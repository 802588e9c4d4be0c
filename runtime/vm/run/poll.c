/* Serves the requests that the interpreter's poll has found. */
#include "runtime/vm/run/poll.h"

#include "runtime/value/pair.h"
#include "runtime/vm/run/raise.h"

step serve_poll(vm_entry *entry) {
    const bool wipes = is_requested(entry->thread, REQUEST_WIPE_STACK);
    if (!safepoint_slowly(&entry->cx)) {
        return STEP_FAIL;
    }
    if (entry->current->sandbox != NULL) {
        entry->cx.world->poll_in_sandbox(&entry->cx);
    }
    if (entry->thread->thunks != NIL) {
        const value thunk = car(entry->thread->thunks);
        entry->thread->thunks = cdr(entry->thread->thunks);
        return trap(entry, thunk, NULL, 0);
    }
    if (wipes) {
        /* The interpreter reloads its registers after this step, so the Scheme stack may move. */
        if (stack_is_oversized(entry->current)) {
            stack_trim(&entry->cx, entry->current);
        }
        saved_registers *saved = &entry->current->run.saved;
        saved->pc = saved_instruction(saved);
        return STEP_WIPE_STACK;
    }
    return STEP_RUN;
}

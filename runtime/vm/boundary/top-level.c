/* Runs and interrupts inner top levels. Each is a nested activation, whose `run.origin.kept` is the
 * owner that call_at_top_level was given. */
#include "runtime/vm/boundary/top-level.h"

#include "runtime/vm/boundary/runtime-to-scheme.h"
#include "runtime/vm/deadline/interrupt.h"
#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/run/raise.h"
#include "runtime/vm/run/run-procedure.h"
#include "runtime/vm/state/fiber-table.h"

static bool leaves_top_level(const context *cx, const activation *self) {
    const transfer_kind kind = passed_outward(self, entry_of(cx)->transfer).kind;
    return cx->condition == TRANSFERRING && (kind == TRANSFER_ABORT || kind == TRANSFER_ESCAPE);
}

value call_at_top_level(context *cx, value owner, value thunk, failure *out) {
    activation *nested = open_under_runtime(cx, ENTRY_TOP_LEVEL, __builtin_frame_address(0));
    if (nested == NULL) {
        return FAILED;
    }
    activation_keep(nested, owner);
    const value result = run_procedure(cx, thunk, NULL, 0);
    if (result == FAILED && !leaves_top_level(cx, nested)) {
        *out = entry_failure(cx);
    }
    close_nested(entry_of(cx));
    return result;
}

/* Among the activation and its ancestors, the outermost inner top level that has that owner; or
 * NULL. */
static const activation *top_level_around(const activation *self, value owner) {
    const activation *found = NULL;
    for (; self != NULL; self = parent_of(self)) {
        found = is_inner_top_level(self) && self->run.origin.kept == owner ? self : found;
    }
    return found;
}

static bool interrupt_within(const vm_entry *entry, value owner) {
    bool found = false;
    for (activation *each = entry->current; each != NULL; each = outer_in_entry(each)) {
        const activation *top = top_level_around(each, owner);
        if (top != NULL) {
            /* An earlier interrupt may already be ending activations further out. */
            const deadline_state *deadline = &top->state.deadline;
            interrupt_activation(each, deadline->interrupted ? deadline->depth
                                                             : top->state.nesting.depth);
            found = true;
        }
    }
    return found;
}

bool interrupt_top_level(context *cx, value owner) {
    bool found = false;
    foster_thread_hold_others(cx->thread);
    for (foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        for (const vm_entry *entry = NULL; (entry = next_entry_of(each->object, entry)) != NULL;) {
            if (interrupt_within(entry, owner)) {
                foster_thread_request(each, REQUEST_ALARM);
                found = true;
            }
        }
    }
    foster_thread_release_others(cx->thread);
    return found;
}

/* Enters a sandbox with a settled call, from C or from Scheme code outside it. */
#include "runtime/vm/sandbox/enter.h"

#include "runtime/value/light.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"
#include "runtime/vm/deadline/deadline.h"
#include "runtime/vm/deadline/timer.h"
#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/run/interpret.h"
#include "runtime/vm/run/raise.h"
#include "runtime/vm/sandbox/memory.h"

bool begin_sandbox_call(context *cx, sandbox *box) {
    activation *self = current_activation(cx);
    if (self->sandbox == box) {
        return true;
    }
    end_sandbox_call(self);
    self->sandbox = box;
    settle_call(self);
    start_dynamic_state(self);
    /* If the watch cannot be set, later calls come this way too. */
    watch_thread(thread_of(cx), box->lateness);
    if (!stack_charge(cx, self, stack_capacity(self))) { /* for a deep nest of calls */
        out_of_memory(cx);
        return false;
    }
    return set_deadline(cx, FOSTER_NEVER);
}

sandbox *step_out_of_sandbox(context *cx) {
    activation *self = current_activation(cx);
    sandbox *box = self->sandbox;
    settle_if_needed(self);
    self->sandbox = NULL;
    return box;
}

/* Runs a copy of the caller's top frame, from the instruction at which that stopped. The copy is
 * made after the last safepoint, since a collection rewrites the dead slots of a frame. */
static value run_copy_of_frame(context *cx, const activation *caller, activation *self) {
    const saved_registers *stopped = &caller->run.saved;
    const size_t size = code_of_frame(stopped->fp)->frame_size;
    if (!stack_reserve(cx, self, stack_bottom(self), size)) {
        return FAILED;
    }
    copy_slots(stack_bottom(self), stopped->fp, size);
    begin_light(cx);
    const value result =
        interpret_to_end(entry_of(cx), stack_bottom(self), saved_instruction(stopped));
    end_light(cx);
    return result;
}

static value run_nested(context *cx, sandbox *box) {
    vm_entry *entry = entry_of(cx);
    const activation *caller = entry->current;
    activation *nested = open_under_runtime(cx, ENTRY_CALLBACK, __builtin_frame_address(0));
    if (nested == NULL) {
        return FAILED;
    }
    const value result = note_entry_point(cx, box, caller->run.saved.fp[SLOT_PROCEDURE]) &&
                                 begin_sandbox_call(cx, box)
                             ? run_copy_of_frame(cx, caller, nested)
                             : FAILED;
    if (result == FAILED && cx->condition == TRANSFERRING) {
        entry->transfer = passed_outward(nested, entry->transfer);
    }
    close_nested(entry);
    return result;
}

value cross_into_sandbox(context *cx, sandbox *box) {
    const bool was_light = end_light(cx);
    const value result = run_nested(cx, box);
    restore_light(cx, was_light);
    return result;
}

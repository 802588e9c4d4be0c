/* Starts a run of Scheme code under the runtime's own C code. */
#include "runtime/vm/boundary/runtime-to-scheme.h"

#include "runtime/value/light.h"
#include "runtime/value/recursion.h"
#include "runtime/vm/deadline/deadline.h"
#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/run/raise.h"
#include "runtime/vm/run/run-procedure.h"

/* Copies the span's C frames to the heap. Frames that an enclosing call has already copied are
 * skipped, so that nested calls take linear space. */
static const void *copy_new_frames(const context *cx) {
    const char *const base = cx->thread->span_base;
    const char *const bound = current_activation(cx)->state.c_frames.bound;
    cx->thread->span_base = bound != NULL ? bound : base;
    const void *copy = foster_thread_copy_span(cx->thread);
    cx->thread->span_base = base;
    return copy;
}

activation *open_under_runtime(context *cx, entry_kind kind, const void *caller) {
    if (!room_to_recurse(cx)) {
        return NULL;
    }
    const void *span_copy = copy_new_frames(cx);
    if (span_copy == NULL) {
        out_of_memory(cx);
        return NULL;
    }
    activation *nested = open_nested(entry_of(cx));
    if (nested != NULL) {
        nested->run.origin.kind = kind;
        modify(nested)->c_frames = (copied_c_frames){span_copy, caller};
        start_dynamic_state(nested);
    }
    return nested;
}

static value call_nested(context *cx, value procedure, const value *args, size_t count,
                         int64_t deadline) {
    vm_entry *entry = entry_of(cx);
    activation *nested = open_under_runtime(cx, ENTRY_CALLBACK, __builtin_frame_address(0));
    if (nested == NULL) {
        return FAILED;
    }
    const value result =
        set_deadline(cx, deadline) ? run_procedure(cx, procedure, args, count) : FAILED;
    if (result == FAILED && cx->condition == TRANSFERRING) {
        entry->transfer = passed_outward(nested, entry->transfer);
    }
    close_nested(entry);
    return result;
}

value call_before(context *cx, value procedure, const value *args, size_t count, int64_t deadline) {
    const bool was_light = end_light(cx);
    const value result = call_nested(cx, procedure, args, count, deadline);
    restore_light(cx, was_light);
    return result;
}

void place_raised(context *cx, position where) {
    const transfer *leaving = &entry_of(cx)->transfer;
    const value raised =
        cx->condition == TRANSFERRING && is_raise(leaving) ? leaving->raised : cx->condition;
    if (is_mutable(raised, KIND_CONDITION) && !is_true(as_condition(raised)->position.file)) {
        as_condition(raised)->position = where;
    }
}

value call_procedure(context *cx, value procedure, const value *args, size_t count) {
    return call_before(cx, procedure, args, count, FOSTER_NEVER);
}

/* Stores a recording in the heap as a raw trace: a vector whose first element is the box of host
 * frames (see backtrace.h), and whose other elements are the recording's items. */
#include "runtime/vm/inspect/backtrace.h"

#include "runtime/value/pair.h"
#include "runtime/value/vector.h"
#include "runtime/vm/state/counters.h"

#include <string.h>

enum { SLOTS_PER_ITEM = sizeof(trace_item) / sizeof(value) };

static const trace_item *items_of(value trace) {
    return (const trace_item *)&as_vector(trace)->items[1];
}

static size_t item_count_of(value trace) {
    return vector_length(trace) / SLOTS_PER_ITEM;
}

/* The activation's box of host frames, made on first use; #f if the heap is full. The box is a pair
 * whose car is #f until it is filled, and then a bytevector of os_caller structs. */
static value box_of(context *cx, activation *owner) {
    if (!is_pair(owner->state.trace.host_frames)) {
        const value box = make_pair(cx, FALSE_VALUE, NIL);
        modify(owner)->trace.host_frames = box != FAILED ? box : FALSE_VALUE;
    }
    return owner->state.trace.host_frames;
}

static value capture(context *cx, const activation *first, walk_reach reach) {
    const int64_t start = foster_clock();
    recording seen;
    record_walk(&seen, walk_from(first), reach, cx);
    const value stored = cx->condition;
    const value box = first == current_activation(cx) && seen.called_from_c != NULL
                          ? box_of(cx, (activation *)seen.called_from_c)
                          : FALSE_VALUE;
    const size_t length = 1 + seen.count * SLOTS_PER_ITEM;
    vector *trace = allocate_object(cx, KIND_VECTOR, sizeof(vector) + length * sizeof(value));
    cx->condition = stored;
    if (trace == NULL) {
        return FALSE_VALUE;
    }
    trace->length = length;
    trace->items[0] = box;
    memcpy((void *)&trace->items[1], seen.items, seen.count * sizeof(trace_item));
    count_trace_time(cx, start);
    return object_value(trace);
}

/* A full walk is affordable in two cases: a raise with no handler happens only once in a run, and a
 * stack overflow has already cost more than the walk. */
value capture_trace(context *cx) {
    const activation *self = current_activation(cx);
    return capture(cx, self,
                   self->state.dynamic.handlers == NIL || self->state.stack.overflowing
                       ? WALK_WHOLLY
                       : WALK_QUICKLY);
}

value capture_whole_trace(context *cx) {
    return capture(cx, current_activation(cx), WALK_WHOLLY);
}

value capture_held_trace(context *cx, const vm_thread *other) {
    return capture(cx, innermost_activation(other), WALK_WHOLLY);
}

value trace_of(context *cx, value raised) {
    return is_mutable(raised, KIND_CONDITION) ? slot_get(&as_condition(raised)->trace)
                                              : capture_trace(cx);
}

position trace_position(value trace) {
    for (size_t i = 0; is_vector(trace) && i < item_count_of(trace); i++) {
        const trace_item item = items_of(trace)[i];
        const position where =
            kind_of_item(item) == ITEM_SCHEME ? frame_of_item(item).source->position : NOWHERE;
        if (is_true(where.file)) {
            return where;
        }
    }
    return NOWHERE;
}

void place_condition(context *cx, value raised, value who) {
    if (!is_mutable(raised, KIND_CONDITION) || is_true(slot_get(&as_condition(raised)->trace))) {
        return;
    }
    condition *fresh = as_condition(raised);
    const value trace = capture_trace(cx);
    if (!is_true(fresh->position.file)) {
        fresh->position = trace_position(trace);
        fresh->who = is_true(fresh->who) ? fresh->who : who;
    }
    slot_set(&fresh->trace, trace);
}

typedef struct {
    foster_stack part;
    os_caller callers[MOST_CALLERS];
    size_t count;
} unwinding;

static void unwind_outside(void *data) {
    unwinding *job = data;
    job->count = os_callers_within(job->part, job->callers);
}

/* Fibers are not unwound: a fiber's stack may end in garbage, which the unwinder would follow. */
void unwind_host_frames(context *cx, const activation *owner) {
    const value box = owner->state.trace.host_frames;
    if (!is_pair(box) || is_true(car(box)) || owner->entry->on_fiber || entry_of(cx)->on_fiber) {
        return;
    }
    const int64_t start = foster_clock();
    unwinding job;
    job.part = (foster_stack){(void *)owner->entry->span_base, cx->thread->stack.high};
    foster_thread_outside(cx->thread, unwind_outside, &job);
    const value stored = cx->condition;
    const value callers = make_bytevector(cx, job.callers, job.count * sizeof(os_caller));
    cx->condition = stored;
    set_car(box, callers != FAILED ? callers : FALSE_VALUE);
    count_trace_time(cx, start);
}

static void fill_box(context *cx, value box) {
    for (walker step = walk_own(cx); walk_next(&step);) {
        if (step.kind == WALK_ENTRY && step.owner->state.trace.host_frames == box) {
            unwind_host_frames(cx, step.owner);
            return;
        }
    }
}

raw_trace open_trace(context *cx, value trace) {
    raw_trace parts = {items_of(trace), item_count_of(trace), NULL, 0};
    const value box = vector_ref(trace, 0);
    if (is_pair(box) && !is_true(car(box))) {
        fill_box(cx, box);
    }
    if (is_pair(box) && is_true(car(box))) {
        const bytevector *callers = as_bytevector(car(box));
        parts.callers = (const os_caller *)callers->bytes;
        parts.caller_count = callers->length / sizeof(os_caller);
    }
    return parts;
}

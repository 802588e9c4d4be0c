/* Captures backtraces cheaply. A trace is one of three things:
 *
 *     #f         none could be made
 *     a vector   a raw trace, which means nothing outside this process
 *     a list     a resolved trace, of plain data; see runtime/trace/resolve.h
 *
 * The host's C frames do not change while an entry is open, so a raise need not run the C unwinder.
 * Instead the traces of an entry share a *box*, which is filled with those frames when the entry
 * fails or one of its traces is read. */
#ifndef RUNTIME_VM_INSPECT_BACKTRACE_H
#define RUNTIME_VM_INSPECT_BACKTRACE_H

#include "runtime/os/callers.h"
#include "runtime/vm/inspect/recording.h"

/* Captures a raw trace of the calling thread. Under a deep recursion it may leave out the outer
 * frames. #f, with the stored condition left as it was, if the heap is full. */
value capture_trace(context *cx);

/* As capture_trace, but always walks to the outermost frame. */
value capture_whole_trace(context *cx);

/* As capture_whole_trace, for a thread that the caller holds. The trace has no host frames. */
value capture_held_trace(context *cx, const vm_thread *other);

/* The trace of a raised object. A condition has the trace of its first raise; for any other object,
 * the calling thread's trace is captured now. */
value trace_of(context *cx, value raised);

/* The innermost position in a raw trace that lies in a user's source; otherwise NOWHERE. */
position trace_position(value trace);

/* If `raised` is a condition that is being raised for the first time, stores its trace. If that
 * condition has no source position yet, also stores the position, and sets its `who` unless it has
 * one. Any other object is left alone. */
void place_condition(context *cx, value raised, value who);

/* Unwinds the host's C frames above an activation's entry, and stores them in the activation's box.
 * Does nothing if there is no box, if the box is already filled, or on a fiber. The entry must
 * enclose the caller. A safepoint. */
void unwind_host_frames(context *cx, const activation *owner);

/* The parts of a raw trace. */
typedef struct {
    const trace_item *items;
    size_t count;
    const os_caller *callers; /* the C frames; each ITEM_HOST stands for a range of them */
    size_t caller_count;
} raw_trace;

/* Takes a raw trace apart. If its box is empty and its entry is still open on the calling thread,
 * first unwinds the host's frames. A safepoint. */
raw_trace open_trace(context *cx, value trace);

#endif

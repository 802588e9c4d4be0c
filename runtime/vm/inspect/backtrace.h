/* Captures where a thread is, cheaply. A trace is one of three things:
 *
 *     #f         none could be made
 *     a vector   a raw trace, which means nothing outside this process
 *     a list     a resolved one, of plain data; see runtime/trace/resolve.h
 *
 * The host's frames stay as they are while an entry is open. So a raise does not unwind them: the
 * traces of an entry share a box, which is filled when the entry fails or one of them is read. */
#ifndef RUNTIME_VM_INSPECT_BACKTRACE_H
#define RUNTIME_VM_INSPECT_BACKTRACE_H

#include "runtime/os/callers.h"
#include "runtime/vm/inspect/recording.h"

/* Of the calling thread. #f, with the stored condition left as it was, if the heap is full. */
value capture_trace(context *cx);
value capture_whole_trace(context *cx);

/* The same of a thread that the caller holds. It has no frames of the host's. */
value capture_held_trace(context *cx, const vm_thread *other);

/* Where it was first raised, if it is a condition that knows; otherwise where the thread is. */
value trace_of(context *cx, value raised);

/* The innermost place of a raw trace that lies in a user's source; otherwise NOWHERE. */
position trace_position(value trace);

/* Gives a condition that is raised for the first time its trace and its place, and `who` unless it
 * has one. Anything else is left alone. */
void place_condition(context *cx, value raised, value who);

/* Fills the box of an entry that encloses the caller, if it has an empty one. A safepoint. */
void unwind_host_frames(context *cx, const activation *owner);

/* The parts of a raw trace. */
typedef struct {
    const trace_item *items;
    size_t count;
    const os_caller *callers; /* the C frames, from which each ITEM_HOST takes its own */
    size_t caller_count;
} raw_trace;

/* It unwinds the host's frames first, if they are still there. A safepoint. */
raw_trace open_trace(context *cx, value trace);

#endif

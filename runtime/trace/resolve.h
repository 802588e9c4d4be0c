/* Turns a raw trace into plain data, which refers to no code and no address, and prints that
 * data. */
#ifndef RUNTIME_TRACE_RESOLVE_H
#define RUNTIME_TRACE_RESOLVE_H

#include "runtime/trace/frames.h"
#include "runtime/value/buffer.h"

/* The indexes of a resolved frame, which is a vector. (foster trace) relies on this order. A part
 * that a frame does not have is #f. */
typedef enum {
    PART_KIND, /* a symbol */
    PART_TEXT,
    PART_NAME, /* a symbol */
    PART_FILE, /* a source, or a C frame's module */
    PART_LINE,
    PART_COLUMN,
    PART_OFFSET,
    PART_COUNT,
    PART_PERIOD,
    FRAME_PARTS
} frame_part;

/* Gives a list of frames, innermost first, for any of the three forms of a trace. A safepoint. */
value resolve_trace(context *cx, value trace);

frame_kind kind_of_frame(value resolved);

/* Appends a line for each frame of a resolved trace, indented by that many spaces. False on
 * failure, or if `frames` is FAILED. */
bool print_frames(context *cx, byte_buffer *out, value frames, size_t indent);

#endif

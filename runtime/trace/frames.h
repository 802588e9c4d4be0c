/* Reads a raw trace as the frames that a user is shown. Nothing here allocates, so it works after a
 * hardware fault too. */
#ifndef RUNTIME_TRACE_FRAMES_H
#define RUNTIME_TRACE_FRAMES_H

#include "runtime/os/place.h"
#include "runtime/vm/inspect/backtrace.h"

/* Each kind of frame, with its name in Scheme. foster_frame_kind has the same order. */
#define FRAME_KINDS(X)            \
    X(FRAME_SCHEME, "scheme")     \
    X(FRAME_INLINED, "inlined")   \
    X(FRAME_BUILT_IN, "built-in") \
    X(FRAME_C, "c")               \
    X(FRAME_REPEAT, "repeat")     \
    X(FRAME_OMITTED, "omitted")

#define FRAME_ENUMERATOR(kind, name) kind,
typedef enum { FRAME_KINDS(FRAME_ENUMERATOR) FRAME_KIND_COUNT } frame_kind;
#undef FRAME_ENUMERATOR

typedef struct {
    frame_kind kind;
    value name;     /* a symbol; or #f, and then a C frame is named by its place's symbol */
    position where; /* the current position, in a Scheme procedure */
    position start; /* where that procedure begins */
    os_place place; /* the current address, in a C function */
    size_t count;   /* of repeats, or of omitted frames; 0 if those were not counted */
    size_t period;  /* how many of the frames before a repeat it stands for */
} trace_frame;

typedef struct frame_reader {
    const world *world;
    foster_thread *thread; /* goes outside to query the loader; NULL after a fault */
    bool (*take)(struct frame_reader *self, const trace_frame *shown); /* false ends the reading */
    size_t taken;
} frame_reader;

/* Passes the frames of a whole trace to the reader's `take`, innermost first. False if `take`
 * returned false. */
bool read_frames(frame_reader *reader, const raw_trace *trace);

/* As read_frames, for one item of the trace. An item may give any number of frames. */
bool read_item(frame_reader *reader, const raw_trace *trace, size_t index);

/* The part of a path after its folders. */
const char *base_name(const char *path);

#endif

/* Reads a raw trace as the frames that a user is shown. Nothing here allocates, so it serves after
 * a hardware fault too. */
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
    value name;     /* a symbol; or #f, and then a C frame goes by its place's symbol */
    position where; /* in a Scheme procedure */
    position start; /* of that procedure */
    os_place place; /* in a C function */
    size_t count;   /* of repeats, or of omitted frames; 0 if those were not counted */
    size_t period;  /* how many of the frames before a repeat it stands for */
} trace_frame;

typedef struct frame_reader {
    const world *world;
    foster_thread *thread; /* which steps outside to ask the loader; NULL after a fault */
    bool (*take)(struct frame_reader *self, const trace_frame *shown); /* false ends the reading */
    size_t taken;
} frame_reader;

/* Both give frames innermost first, and are false if `take` was. One item may give any number. */
bool read_frames(frame_reader *reader, const raw_trace *trace);
bool read_item(frame_reader *reader, const raw_trace *trace, size_t index);

/* The part of a path after its folders. */
const char *base_name(const char *path);

#endif

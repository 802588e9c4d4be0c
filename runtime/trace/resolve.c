/* Builds a vector for each frame that a raw trace reads as. */
#include "runtime/trace/resolve.h"

#include "runtime/number/integer.h"
#include "runtime/text/print.h"
#include "runtime/trace/line.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"
#include "runtime/vm/state/counters.h"

#include <string.h>

#define FRAME_NAME(kind, name) [kind] = (name),
static const char *const kind_names[] = {FRAME_KINDS(FRAME_NAME)};

frame_kind kind_of_frame(value resolved) {
    size_t kind = 0;
    while (kind < FRAME_OMITTED &&
           !is_symbol_named(vector_ref(resolved, PART_KIND), kind_names[kind])) {
        kind++;
    }
    return (frame_kind)kind;
}

typedef struct {
    frame_reader reader; /* first, so that a frame_reader can be cast to this struct */
    context *cx;
    list_builder frames;
} resolver;

static value unless_zero(context *cx, uint64_t number) {
    return number != 0 ? integer_from_uint64(cx, number) : FALSE_VALUE;
}

static value name_of_frame(context *cx, const trace_frame *shown) {
    if (is_true(shown->name) || shown->place.symbol == NULL) {
        return shown->name;
    }
    return intern_lossy(cx, shown->place.symbol, strlen(shown->place.symbol));
}

static bool take_frame(frame_reader *reader, const trace_frame *shown) {
    resolver *self = (resolver *)reader;
    context *cx = self->cx;
    line words = {0};
    line_add_frame(&words, shown);
    const char *module = shown->place.module;
    const value parts[FRAME_PARTS] = {[PART_KIND] = intern_c(cx, kind_names[shown->kind]),
                                      [PART_TEXT] = string_from_c(cx, words.text),
                                      [PART_NAME] = name_of_frame(cx, shown),
                                      [PART_FILE] = module != NULL ? string_from_c(cx, module)
                                                                   : shown->where.file,
                                      [PART_LINE] = unless_zero(cx, shown->where.line),
                                      [PART_COLUMN] = unless_zero(cx, shown->where.column),
                                      [PART_OFFSET] = unless_zero(cx, shown->place.offset),
                                      [PART_COUNT] = unless_zero(cx, shown->count),
                                      [PART_PERIOD] = unless_zero(cx, shown->period)};
    for (size_t i = 0; i < FRAME_PARTS; i++) {
        if (parts[i] == FAILED) {
            return false;
        }
    }
    return list_add(cx, &self->frames, vector_from_array(cx, parts, FRAME_PARTS));
}

value resolve_trace(context *cx, value trace) {
    if (!is_vector(trace)) {
        return is_pair(trace) ? trace : NIL;
    }
    const raw_trace raw = open_trace(cx, trace);
    const int64_t start = foster_clock();
    resolver self = {{cx->world, cx->thread, take_frame, 0}, cx, EMPTY_LIST_BUILDER};
    const bool whole = read_frames(&self.reader, &raw);
    count_trace_time(cx, start);
    return whole ? self.frames.head : FAILED;
}

bool print_frames(context *cx, byte_buffer *out, value frames, size_t indent) {
    for (; is_pair(frames); frames = cdr(frames)) {
        void *spaces = buffer_extend(cx, out, indent);
        if (spaces == NULL) {
            return false;
        }
        memset(spaces, ' ', indent);
        if (!print_value(cx, out, vector_ref(car(frames), PART_TEXT), PRINT_DISPLAY, SIZE_MAX) ||
            !buffer_append(cx, out, "\n", 1)) {
            return false;
        }
    }
    return frames != FAILED;
}

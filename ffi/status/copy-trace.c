/* Lays out a list of foster_frames, with their texts, in one block of malloc'd memory. */
#include "ffi/status/copy-trace.h"

#include "runtime/number/number.h"
#include "runtime/text/print.h"
#include "runtime/trace/resolve.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)FOSTER_FRAME_OMITTED == (int)FRAME_OMITTED, "the kinds have one order");

void *block_take(host_block *block, size_t size) {
    const size_t start = block->size;
    block->size += (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    return block->memory != NULL ? block->memory + start : NULL;
}

/* The block starts as zeroes, so the text has its NUL. */
const char *block_add_text(host_block *block, const void *text, size_t size) {
    char *copy = block_take(block, size + 1);
    return copy != NULL && size > 0 ? memcpy(copy, text, size) : copy;
}

static bool add_part(context *cx, host_block *block, value part, const char **out) {
    byte_buffer text = {0};
    const value shown = is_symbol(part) ? symbol_name(part) : part;
    const bool whole = !is_true(part) || print_value(cx, &text, shown, PRINT_DISPLAY, SIZE_MAX);
    *out = block_add_text(block, text.bytes, text.size);
    return whole;
}

static uint64_t number_in(value parts, frame_part part) {
    uint64_t number = 0;
    const value found = vector_ref(parts, part);
    return is_true(found) && integer_to_uint64(found, &number) ? number : 0;
}

bool block_add_frames(context *cx, host_block *block, value frames, const foster_frame **first) {
    *first = NULL;
    for (const foster_frame **link = first; is_pair(frames); frames = cdr(frames)) {
        const value parts = car(frames);
        foster_frame *place = block_take(block, sizeof *place);
        foster_frame copy = {.kind = (foster_frame_kind)kind_of_frame(parts),
                             .line = (unsigned)number_in(parts, PART_LINE),
                             .column = (unsigned)number_in(parts, PART_COLUMN),
                             .offset = (uintptr_t)number_in(parts, PART_OFFSET),
                             .count = (size_t)number_in(parts, PART_COUNT),
                             .period = (size_t)number_in(parts, PART_PERIOD)};
        if (!add_part(cx, block, vector_ref(parts, PART_TEXT), &copy.text) ||
            !add_part(cx, block, vector_ref(parts, PART_NAME), &copy.name) ||
            !add_part(cx, block, vector_ref(parts, PART_FILE), &copy.file)) {
            return false;
        }
        if (place != NULL) {
            *place = copy;
            *link = place;
            link = &place->next;
        }
    }
    return true;
}

bool make_block(context *cx, block_layout *lay_out, const void *data, void **out) {
    host_block measured = {NULL, 0};
    *out = NULL;
    if (!lay_out(cx, &measured, data)) {
        return false;
    }
    if (measured.size == 0) {
        return true;
    }
    host_block block = {calloc(1, measured.size), 0};
    if (block.memory == NULL || !lay_out(cx, &block, data)) {
        free(block.memory);
        out_of_memory(cx);
        return false;
    }
    *out = block.memory;
    return true;
}

static bool lay_out_frames(context *cx, host_block *block, const void *frames) {
    const foster_frame *first;
    return block_add_frames(cx, block, *(const value *)frames, &first);
}

bool copy_trace(context *cx, value trace, foster_frame **out) {
    const value frames = resolve_trace(cx, trace);
    void *block = NULL;
    const bool whole = frames != FAILED && make_block(cx, lay_out_frames, &frames, &block);
    *out = block;
    return whole;
}

/* Copies resolved traces for the host. */
#ifndef FFI_STATUS_COPY_TRACE_H
#define FFI_STATUS_COPY_TRACE_H

#include "runtime/value/buffer.h"

#include <foster/foster.h>

/* Structs and their texts, which are laid out twice: with no `memory`, only to be measured, and
 * then for good. So one free frees them all. */
typedef struct {
    char *memory;
    size_t size;
} host_block;

/* NULL while the block is being measured. */
void *block_take(host_block *block, size_t size);
const char *block_add_text(host_block *block, const void *text, size_t size);

/* Its first frame, likewise; or NULL if there is none. False if the heap is full. */
bool block_add_frames(context *cx, host_block *block, value frames, const foster_frame **first);

/* Calls `lay_out` for both rounds. `*out` is for foster_free, and NULL if the block is empty. */
typedef bool block_layout(context *cx, host_block *block, const void *data);
bool make_block(context *cx, block_layout *lay_out, const void *data, void **out);

/* For a trace in any of its forms. */
bool copy_trace(context *cx, value trace, foster_frame **out);

#endif

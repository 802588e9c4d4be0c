/* Copies resolved traces for the host. */
#ifndef FFI_STATUS_COPY_TRACE_H
#define FFI_STATUS_COPY_TRACE_H

#include "runtime/value/buffer.h"

#include <foster/foster.h>

/* One malloc'd block of structs and their texts, so that one foster_free frees them all. It is laid
 * out twice: first with no `memory`, to measure it, and then to fill it. */
typedef struct {
    char *memory;
    size_t size;
} host_block;

/* Each adds to the block, and returns the address of what it added; NULL while the block is being
 * measured. */
void *block_take(host_block *block, size_t size);
const char *block_add_text(host_block *block, const void *text, size_t size);

/* Adds a list of resolved frames. `first` gets the first, or NULL if there is none or the block is
 * being measured. Returns false if the heap is full. */
bool block_add_frames(context *cx, host_block *block, value frames, const foster_frame **first);

/* make_block calls `lay_out` twice, to measure and to fill. `*out` is for foster_free, and is NULL
 * if the block is empty. */
typedef bool block_layout(context *cx, host_block *block, const void *data);
bool make_block(context *cx, block_layout *lay_out, const void *data, void **out);

/* Resolves a trace in any of its forms, and copies it for the host. */
bool copy_trace(context *cx, value trace, foster_frame **out);

#endif

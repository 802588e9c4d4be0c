/* Growable arrays in the collected heap, for one thread: of values, as a work list that stands in
 * for C recursion, and of bytes. All zeroes is empty, and neither needs freeing. Adding fails
 * if the heap is full, or if a long copy is interrupted; the contents are then as they were. */
#ifndef RUNTIME_VALUE_BUFFER_H
#define RUNTIME_VALUE_BUFFER_H

#include "runtime/value/heap.h"

typedef struct {
    value *items;
    size_t count, capacity;
} value_buffer;

/* The slow path of buffer_add. */
bool buffer_grow(context *cx, value_buffer *buffer, size_t count);

/* Adds `count` items for the caller to fill in, and returns them, or NULL. It adds
 * all or none, so a stack of entries of several words never holds part of one. */
static inline value *buffer_add(context *cx, value_buffer *buffer, size_t count) {
    if (UNLIKELY(buffer->capacity - buffer->count < count) && !buffer_grow(cx, buffer, count)) {
        return NULL;
    }
    buffer->count += count;
    return buffer->items + buffer->count - count;
}

/* False too if `item` is FAILED. */
bool buffer_push(context *cx, value_buffer *buffer, value item);

/* The item is logged now, so that the push that overwrites it need not be. */
static inline value buffer_pop(value_buffer *buffer) {
    const value *top = &buffer->items[--buffer->count];
    log_slots(top, 1);
    return *top;
}

typedef struct {
    uint8_t *bytes; /* aligned for any type, and not scanned */
    size_t size, capacity;
} byte_buffer;

/* Adds `size` bytes for the caller to fill in, and returns them, or NULL. */
void *buffer_extend(context *cx, byte_buffer *buffer, size_t size);
bool buffer_append(context *cx, byte_buffer *buffer, const void *bytes, size_t size);

/* Appends what printf would print, with no NUL. The format is never a user's text. */
bool buffer_format(context *cx, byte_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif

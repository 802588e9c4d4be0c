/* Growable arrays of values and of bytes. */
#include "runtime/value/buffer.h"

#include "runtime/value/work.h"

#include <stdarg.h>
#include <stdio.h>

enum { FIRST_VALUES = 8, FIRST_BYTES = 64 };

static size_t next_capacity(size_t capacity, size_t first, size_t needed) {
    const size_t doubled = capacity == 0 ? first : array_size(0, capacity, 2);
    return needed > doubled ? needed : doubled;
}

bool buffer_grow(context *cx, value_buffer *buffer, size_t count) {
    const size_t capacity =
        next_capacity(buffer->capacity, FIRST_VALUES, array_size(buffer->count, count, 1));
    value *items = allocate(cx, array_size(0, capacity, sizeof(value)));
    if (items == NULL || (buffer->count > 0 &&
                          !move_bytes(cx, items, buffer->items, buffer->count * sizeof(value)))) {
        return false;
    }
    *buffer = (value_buffer){items, buffer->count, capacity};
    return true;
}

bool buffer_push(context *cx, value_buffer *buffer, value item) {
    value *slot = item != FAILED ? buffer_add(cx, buffer, 1) : NULL;
    if (slot != NULL) {
        *slot = item;
    }
    return slot != NULL;
}

void *buffer_extend(context *cx, byte_buffer *buffer, size_t size) {
    if (buffer->bytes == NULL || size > buffer->capacity - buffer->size) {
        const size_t capacity =
            next_capacity(buffer->capacity, FIRST_BYTES, array_size(buffer->size, size, 1));
        uint8_t *bytes = allocate_bytes(cx, capacity);
        if (bytes == NULL ||
            (buffer->bytes != NULL && !move_bytes(cx, bytes, buffer->bytes, buffer->size))) {
            return NULL;
        }
        *buffer = (byte_buffer){bytes, buffer->size, capacity};
    }
    buffer->size += size;
    return buffer->bytes + buffer->size - size;
}

bool buffer_append(context *cx, byte_buffer *buffer, const void *bytes, size_t size) {
    void *room = buffer_extend(cx, buffer, size);
    if (room != NULL && size > 0 && !move_bytes(cx, room, bytes, size)) {
        buffer->size -= size;
        return false;
    }
    return room != NULL;
}

bool buffer_format(context *cx, byte_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *room = buffer_extend(cx, buffer, size);
    if (room != NULL) {
        va_start(arguments, format);
        (void)vsnprintf(room, size, format, arguments);
        va_end(arguments);
        buffer->size--;
    }
    return room != NULL;
}

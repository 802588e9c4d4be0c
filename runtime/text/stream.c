/* Moves a stream's bytes from and to its device, and decodes them. */
#include "runtime/text/stream.h"

#include "runtime/text/open-files.h"
#include "runtime/text/standard.h"
#include "runtime/value/vector.h"

#include <errno.h>
#include <string.h>
#include <unistr.h>

enum {
    READ_SIZE = 16 * 1024,
    BYTE_ORDER_MARK = 0xfeff,
    UTF8_INCOMPLETE = -2 /* from u8_mbtoucr */
};

static bool succeeded(context *cx, const stream *self, const char *action, int error) {
    return system_succeeded(cx, action, self->position.file, error);
}

static void drop_front(byte_buffer *buffer, size_t size) {
    if (size != 0) {
        buffer->size -= size;
        memmove(buffer->bytes, buffer->bytes + size, buffer->size);
    }
}

static bool may_bring_more(const stream *self) {
    return self->device != DEVICE_MEMORY && !self->at_end;
}

static bool read_relayed(context *cx, stream *self, bool wait) {
    const value got = self->relay(cx, self->procedure, make_boolean(wait));
    if (!is_bytevector(got)) {
        return got != FAILED;
    }
    const bytevector *more = as_bytevector(got);
    self->at_end = more->length == 0;
    return buffer_append(cx, &self->buffer, more->bytes, more->length);
}

/* Adds what the device gives within the timeout, which may be nothing. */
static bool read_more(context *cx, stream *self, int timeout_ms) {
    drop_front(&self->buffer, self->cursor);
    self->cursor = 0;
    if (self->device == DEVICE_PROCEDURE) {
        return read_relayed(cx, self, timeout_ms != 0);
    }
    if (self->output && !stream_flush(cx, self)) {
        return false;
    }
    const size_t kept = self->buffer.size;
    os_request request = {
        .file = os_standard_input(), .size = READ_SIZE - kept, .timeout_ms = timeout_ms};
    request.into = buffer_extend(cx, &self->buffer, request.size);
    if (request.into == NULL) {
        return false;
    }
    const int error = self->device == DEVICE_FILE
                          ? descriptor_call(cx, self->file, os_read, &request)
                          : call_system(cx, os_read, &request);
    self->buffer.size = kept + request.done;
    self->at_end = error == 0 && request.done == 0;
    return error == EAGAIN || succeeded(cx, self, "read from file", error);
}

bool stream_fill(context *cx, stream *self, size_t wanted) {
    for (int timeout_ms = 0; stream_unread(self) < wanted && may_bring_more(self);
         timeout_ms = device_wait_ms(cx)) {
        if (!safepoint(cx) || !read_more(cx, self, timeout_ms)) {
            return false;
        }
        /* Whoever is to type the input must see the prompt first. */
        const bool will_wait = stream_unread(self) < wanted && !self->at_end;
        if (will_wait && timeout_ms == 0 && self->device == DEVICE_STANDARD_INPUT &&
            !succeeded(cx, self, "write the prompt for",
                       standard_flush(cx, stdout, FOSTER_NEVER))) {
            return false;
        }
    }
    return true;
}

/* The size of the next character; negative if the unread bytes do not begin with a whole one. */
static int decode(const stream *self, ucs4_t *c) {
    const size_t unread = stream_unread(self);
    return unread == 0 ? UTF8_INCOMPLETE : u8_mbtoucr(c, self->buffer.bytes + self->cursor, unread);
}

/* Passes the byte, so that a program that handles the error can read on. */
static int32_t refuse_byte(context *cx, stream *self) {
    const position where = self->position;
    const unsigned byte = self->buffer.bytes[self->cursor];
    stream_advance(self, '?');
    fail_at(cx, where, ERROR_READ, NIL, "expected UTF-8 text, got the byte #x%02X", byte);
    return STREAM_FAILED;
}

int32_t stream_peek_slowly(context *cx, stream *self) {
    for (;;) {
        ucs4_t c = 0;
        const int size = decode(self, &c);
        if (size == UTF8_INCOMPLETE && may_bring_more(self)) {
            if (!stream_fill(cx, self, stream_unread(self) + 1)) {
                return STREAM_FAILED;
            }
        } else if (size < 0) {
            return stream_unread(self) == 0 ? STREAM_END : refuse_byte(cx, self);
        } else if (c == BYTE_ORDER_MARK && self->skips_mark && self->position.line == 1 &&
                   self->position.column == 1) {
            self->cursor += (size_t)size;
            self->skips_mark = false;
        } else {
            return (int32_t)c;
        }
    }
}

int32_t stream_next_in_line(context *cx, stream *self) {
    const int32_t c = stream_next(cx, self);
    if (c != '\r') {
        return c;
    }
    if (!stream_fill(cx, self, 1)) {
        return STREAM_FAILED;
    }
    if (stream_unread(self) != 0 && self->buffer.bytes[self->cursor] == '\n') {
        stream_advance(self, '\n');
    }
    return '\n';
}

static bool is_ready(const stream *self, bool character) {
    ucs4_t c;
    return !may_bring_more(self) ||
           (character ? decode(self, &c) != UTF8_INCOMPLETE : stream_unread(self) != 0);
}

value stream_ready(context *cx, stream *self, bool character) {
    if (!is_ready(self, character) && !read_more(cx, self, 0)) {
        return FAILED;
    }
    return make_boolean(is_ready(self, character));
}

static FILE *standard_file(const stream *self) {
    return self->device == DEVICE_STANDARD_OUTPUT ? stdout : stderr;
}

static int flush_device(context *cx, stream *self) {
    switch (self->device) {
    case DEVICE_FILE:
        return descriptor_flush(cx, self->file);
    case DEVICE_STANDARD_OUTPUT:
    case DEVICE_STANDARD_ERROR:
        return standard_flush(cx, standard_file(self), FOSTER_NEVER);
    default:
        return 0;
    }
}

bool stream_flush(context *cx, stream *self) {
    return succeeded(cx, self, "write to file", flush_device(cx, self));
}

/* It waits out another thread's claim on the descriptor. */
static int call_on_file(context *cx, stream *self, os_call *call, os_request *request) {
    int error;
    while ((error = descriptor_call(cx, self->file, call, request)) == EAGAIN) {
        if (!safepoint(cx)) {
            return SYSTEM_FAILED;
        }
    }
    return error;
}

/* A file that is open both ways has one position, so a write belongs where the program has read to,
 * and not after what was read ahead. A pipe has no position, and its bytes stay to be read. */
static int give_back_unread(context *cx, stream *self) {
    self->at_end = false;
    if (LIKELY(stream_unread(self) == 0)) {
        return 0;
    }
    const int error =
        call_on_file(cx, self, os_step_back, &(os_request){.size = stream_unread(self)});
    if (error == 0) {
        self->cursor = self->buffer.size;
    }
    return error != ESPIPE ? error : 0;
}

int stream_call(context *cx, stream *self, os_call *call, os_request *request) {
    int error = self->output ? give_back_unread(cx, self) : 0;
    error = error != 0 ? error : descriptor_flush(cx, self->file);
    return error != 0 ? error : call_on_file(cx, self, call, request);
}

static int write_file(context *cx, stream *self, const void *bytes, size_t size) {
    int error = give_back_unread(cx, self);
    error = error != 0 ? error : descriptor_write(cx, self->file, bytes, size);
    const bool flushes = self->buffering == BUFFER_NONE ||
                         (self->buffering == BUFFER_LINE && memchr(bytes, '\n', size) != NULL);
    return error == 0 && flushes ? descriptor_flush(cx, self->file) : error;
}

bool stream_write(context *cx, stream *self, const void *bytes, size_t size) {
    if (self->device == DEVICE_MEMORY) {
        return buffer_append(cx, &self->buffer, bytes, size);
    }
    return succeeded(cx, self, "write to file",
                     self->device == DEVICE_FILE
                         ? write_file(cx, self, bytes, size)
                         : standard_write(cx, standard_file(self), bytes, size));
}

static bool close_device(context *cx, stream *self) {
    if (self->closed) {
        return true;
    }
    const int unflushed = self->output ? flush_device(cx, self) : 0;
    if (unflushed == SYSTEM_FAILED) {
        return false;
    }
    self->closed = true;
    int unclosed = 0;
    if (self->device == DEVICE_FILE) {
        self->buffer = (byte_buffer){0};
        self->cursor = 0;
        unclosed = open_files_remove(cx, self->file);
        self->file = NULL;
    }
    return succeeded(cx, self, "write to file", unflushed) &&
           succeeded(cx, self, "close file", unclosed);
}

bool stream_close(context *cx, stream *self) {
    if (!stream_lock_acquire(cx, &self->lock)) {
        return false;
    }
    const bool closed = close_device(cx, self);
    stream_lock_release(&self->lock);
    return closed;
}

/* As open(2) would, it waits for a FIFO's writer. */
static int await_writer(context *cx, stream *self) {
    uint8_t first = 0;
    os_request request = {.into = &first, .timeout_ms = device_wait_ms(cx)};
    int error;
    while ((error = descriptor_call(cx, self->file, os_await_writer, &request)) == EAGAIN) {
        if (!safepoint(cx)) {
            return SYSTEM_FAILED;
        }
        request.timeout_ms = device_wait_ms(cx);
    }
    return request.done == 0 || buffer_append(cx, &self->buffer, &first, 1) ? error : SYSTEM_FAILED;
}

int stream_open(context *cx, stream *self, os_request opening) {
    int error = open_files_add(cx, opening, self, &self->file);
    const bool only_reads = (opening.flags & (OS_READ | OS_WRITE)) == OS_READ;
    if (error == 0 && only_reads && (error = await_writer(cx, self)) != 0) {
        open_files_remove(cx, self->file);
    }
    return error;
}

/* The buffered bytes behind a port or a source text, and their decoding as UTF-8. A caller that
 * shares a stream holds its lock. */
#ifndef RUNTIME_TEXT_STREAM_H
#define RUNTIME_TEXT_STREAM_H

#include "runtime/text/descriptor.h"
#include "runtime/text/stream-lock.h"
#include "runtime/text/system.h"
#include "runtime/value/buffer.h"
#include "runtime/value/condition.h"

typedef enum {
    DEVICE_MEMORY,
    DEVICE_FILE,
    DEVICE_PROCEDURE,
    DEVICE_STANDARD_INPUT,
    DEVICE_STANDARD_OUTPUT,
    DEVICE_STANDARD_ERROR
} stream_device;

/* When a file's output is written, unasked: once the buffer is full, at each line's end, or at
 * once. */
typedef enum { BUFFER_BLOCK, BUFFER_LINE, BUFFER_NONE } stream_buffering;

/* The VM's way to call a device that is a procedure. One for output is given a string. One for
 * input is told whether to wait, and gives a bytevector, which is empty at the end, or #f for
 * nothing. */
typedef value stream_relay(context *cx, value procedure, value argument);

typedef struct {
    /* Input: the bytes from `cursor` on are unread. Output to memory: all that was written. */
    byte_buffer buffer;
    size_t cursor;
    position position; /* of the next character; its file is the stream's name */
    stream_device device;
    stream_buffering buffering;
    descriptor *file; /* of DEVICE_FILE, until it is closed; it has the output's buffer */
    stream_relay *relay;
    value procedure; /* of DEVICE_PROCEDURE; for standard output, its route (see port_sink) */
    stream_lock lock;
    _Atomic bool closed;           /* may be read without the lock */
    _Atomic bool closed_somewhere; /* some restricted environment has closed it, there alone */
    bool output;                   /* a file may be for input as well */
    bool skips_mark;               /* a byte-order mark at the start is not part of the text */
    bool at_end;                   /* the device reported an end, which no read has returned yet */
    bool after_return;             /* so a line feed here begins no further line */
    _Atomic bool mid_line;         /* the latest output did not end a line; it needs no lock */
    bool fold_case;                /* the reader's, which lasts from one datum to the next */
} stream;

/* What stands in for a character or a byte. With STREAM_FAILED, a condition is stored. */
enum { STREAM_END = -1, STREAM_FAILED = -2 };

static inline size_t stream_unread(const stream *self) {
    return self->buffer.size - self->cursor;
}

/* Waits until `wanted` bytes are unread, or the input ends. `wanted` is at most 4. */
bool stream_fill(context *cx, stream *self, size_t wanted);

int32_t stream_peek_slowly(context *cx, stream *self);

/* Whether the next character is in the buffer, and is a single byte. */
static inline bool stream_has_ascii(const stream *self) {
    return self->cursor < self->buffer.size && self->buffer.bytes[self->cursor] < 0x80;
}

/* The next character, which stays unread. */
static inline int32_t stream_peek(context *cx, stream *self) {
    if (LIKELY(stream_has_ascii(self))) {
        return self->buffer.bytes[self->cursor];
    }
    return stream_peek_slowly(cx, self);
}

/* Passes the character that stream_peek has just given. */
static inline void stream_advance(stream *self, int32_t c) {
    self->cursor += c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
    if (c != '\n' && c != '\r') {
        self->position.column++;
    } else if (c == '\r' || !self->after_return) {
        self->position.line++;
        self->position.column = 1;
    }
    self->after_return = c == '\r';
}

/* Takes the next character. It polls, so a loop around it need not. */
static inline int32_t stream_next(context *cx, stream *self) {
    const int32_t c = safepoint(cx) ? stream_peek(cx, self) : STREAM_FAILED;
    if (LIKELY(c >= 0)) {
        stream_advance(self, c);
    }
    return c;
}

/* The same, but each of LF, CR and CRLF comes as one line feed. */
int32_t stream_next_in_line(context *cx, stream *self);

/* Gives the end-of-file object. A terminal may have more to read after it. */
static inline value stream_take_end(stream *self) {
    self->at_end = false;
    return EOF_VALUE;
}

/* Whether a character, or else a byte, can be read without waiting: a boolean, or FAILED. */
value stream_ready(context *cx, stream *self, bool character);

/* These two return zero, an errno value or SYSTEM_FAILED. */

/* Opens the file of a new stream, which no other thread has yet. */
int stream_open(context *cx, stream *self, os_request opening);

/* Makes a call on a stream's open file, once that has all that was written to the stream. */
int stream_call(context *cx, stream *self, os_call *call, os_request *request);

bool stream_write(context *cx, stream *self, const void *bytes, size_t size);
bool stream_flush(context *cx, stream *self);

/* This one takes the lock itself. The stream ends up closed even if it fails, unless the
 * thread was interrupted. */
bool stream_close(context *cx, stream *self);

#endif

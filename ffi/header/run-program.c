/* Runs the preprocessor or pkg-config, and collects what it prints. No shell is involved. */
#include "ffi/os/process.h"
#include "runtime/text/system.h"
#include "runtime/value/buffer.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/vector.h"

#include <errno.h>

enum { MOST_OUTPUT = 128 << 20, CHUNK = 64 << 10 };

typedef struct {
    context *cx;
    os_process process;
    const bytevector *input;
    size_t written;
    byte_buffer printed[STREAM_COUNT];
    bool is_open[STREAM_COUNT];
} running_program;

static void close_stream(running_program *self, os_stream stream) {
    if (self->is_open[stream]) {
        call_system(self->cx, os_close, &(os_request){.file = self->process.streams[stream]});
        self->is_open[stream] = false;
    }
}

/* A program that has stopped reading says why in its output. */
static void feed(running_program *self) {
    os_request request = {.file = self->process.streams[STREAM_INPUT],
                          .from = self->input->bytes + self->written,
                          .size = self->input->length - self->written,
                          .timeout_ms = 1};
    const int error = call_system(self->cx, os_write, &request);
    self->written += request.done;
    if (error != EAGAIN) {
        close_stream(self, STREAM_INPUT);
    }
}

/* Reads all that is there, after waiting up to `timeout_ms` for the first of it. */
static bool drain(running_program *self, os_stream stream, int timeout_ms) {
    byte_buffer *printed = &self->printed[stream];
    for (int error = 0; self->is_open[stream] && error != EAGAIN; timeout_ms = 0) {
        if (printed->size > MOST_OUTPUT) {
            return fail(self->cx, ERROR_LIMIT, NIL, "the program has printed more than %d MiB",
                        MOST_OUTPUT >> 20) != FAILED;
        }
        os_request request = {.file = self->process.streams[stream],
                              .into = buffer_extend(self->cx, printed, CHUNK),
                              .size = CHUNK,
                              .timeout_ms = timeout_ms};
        if (request.into == NULL || !safepoint(self->cx)) {
            return false;
        }
        error = call_system(self->cx, os_read, &request);
        printed->size -= CHUNK - request.done;
        if (error != EAGAIN && request.done == 0) {
            close_stream(self, stream);
        }
    }
    return true;
}

static bool exchange(running_program *self) {
    bool going = true;
    while (going && (self->is_open[STREAM_OUTPUT] || self->is_open[STREAM_ERRORS])) {
        if (self->is_open[STREAM_INPUT]) {
            feed(self);
        }
        going = drain(self, STREAM_OUTPUT, !self->is_open[STREAM_INPUT]) &&
                drain(self, STREAM_ERRORS, !self->is_open[STREAM_OUTPUT]);
    }
    for (os_stream stream = STREAM_INPUT; stream < STREAM_COUNT; stream++) {
        close_stream(self, stream);
    }
    return going;
}

/* After an interrupt, the program is killed. */
static bool await_end(running_program *self, bool going) {
    while (going && (foster_thread_outside(self->cx->thread, os_poll_process, &self->process),
                     !self->process.has_ended)) {
        going = safepoint(self->cx);
    }
    if (!going) {
        foster_thread_outside(self->cx->thread, os_kill_process, &self->process);
    }
    return going;
}

static const char **c_arguments(context *cx, const value *args, size_t count) {
    const char **arguments =
        (const char **)allocate(cx, array_size(sizeof(char *), count, sizeof(char *)));
    for (size_t i = 0; arguments != NULL && i < count; i++) {
        if (!is_string(args[i])) {
            wrong_type(cx, "a string", args[i]);
            return NULL;
        }
        if (!safepoint(cx) || (arguments[i] = string_to_c(cx, args[i])) == NULL) {
            return NULL;
        }
    }
    return arguments;
}

PRIMITIVE(
    run_program, "(%run-program input program argument ...)",
    "Runs a program from the PATH, with a bytevector as its input. Returns the list of whether it "
    "succeeded, its output as a bytevector, and its messages; or #f if there is no such program.") {
    EXPECT(is_bytevector, args[0], "a bytevector");
    if (foster_threads_is_secure()) {
        return fail(cx, ERROR_FOREIGN, LIST(cx, args[1]),
                    "a process with more privilege than its user reads headers only from an image, "
                    "and does not run");
    }
    running_program self = {cx,
                            {.arguments = c_arguments(cx, args + 1, count - 1)},
                            as_bytevector(args[0]),
                            .is_open = {true, true, true}};
    if (self.process.arguments == NULL) {
        return FAILED;
    }
    foster_thread_outside(cx->thread, os_start_process, &self.process);
    if (self.process.error != 0) {
        return self.process.error == ENOENT ? FALSE_VALUE
                                            : file_error(cx, "run", args[1], self.process.error);
    }
    if (!await_end(&self, exchange(&self))) {
        return FAILED;
    }
    const byte_buffer *output = &self.printed[STREAM_OUTPUT];
    const byte_buffer *errors = &self.printed[STREAM_ERRORS];
    const int status = self.process.status;
    if (status == STATUS_NOT_RUN && output->size + errors->size == 0) {
        return FALSE_VALUE;
    }
    return LIST(cx, make_boolean(status == 0 || (status == STATUS_LOST && errors->size == 0)),
                make_bytevector(cx, output->bytes, output->size),
                decode_utf8(cx, errors->bytes, errors->size));
}

/* Buffers a file's output, and writes it in steps that a deadline can come between. */
#include "runtime/text/descriptor.h"

#include <errno.h>
#include <string.h>

static atomic_bool unbuffered;

void descriptors_stop_buffering(void) {
    unbuffered = true;
}

int descriptor_drain(descriptor *self, int timeout_ms) {
    const size_t start = self->start;
    const size_t end = self->end;
    if (start == end) {
        return 0;
    }
    os_request request = {.file = self->file,
                          .from = self->buffer + start,
                          .size = end - start,
                          .timeout_ms = timeout_ms};
    const int error = os_write(&request);
    self->start = start + request.done;
    return error;
}

/* A call under a claim. With no `call`, it empties the buffer within the request's timeout. */
typedef struct {
    descriptor *target;
    os_call *call;
    os_request *request;
    int error;
} claimed_call;

static int empty_buffer(descriptor *self, int wait_ms) {
    const int error = descriptor_drain(self, wait_ms);
    if (error == 0) {
        self->end = 0;
        self->start = 0;
    }
    return error;
}

static void perform(void *data) {
    claimed_call *job = data;
    descriptor *self = job->target;
    if (!descriptor_claim(self)) {
        self->stalled =
            true; /* or a flush that has the claim might wait for this thread's reader */
        os_pause(&(os_request){.timeout_ms = 1});
        job->error = EAGAIN;
        return;
    }
    if (self->revoked) {
        job->error = EBADF;
    } else if (job->call == NULL) {
        job->error = empty_buffer(self, job->request->timeout_ms);
    } else {
        job->request->file = self->file;
        job->request->folder = self->folder;
        job->error = job->call(job->request);
    }
    self->stalled = job->error == EAGAIN || (self->revoked && self->stalled);
    descriptor_unclaim(self);
}

int descriptor_call(context *cx, descriptor *self, os_call *call, os_request *request) {
    claimed_call job = {self, call, request, 0};
    foster_thread_outside(cx->thread, perform, &job);
    return job.error;
}

int descriptor_flush(context *cx, descriptor *self) {
    int error = 0;
    while (self->end != 0) {
        error = descriptor_call(cx, self, NULL, &(os_request){.timeout_ms = device_wait_ms(cx)});
        if (error != EAGAIN) {
            break;
        }
        if (!safepoint(cx)) {
            return SYSTEM_FAILED;
        }
    }
    return error;
}

static int write_past_buffer(context *cx, descriptor *self, const char *bytes, size_t size) {
    for (size_t done = 0;;) {
        os_request request = {.from = bytes + done,
                              .size = size - done < LARGEST_WRITE ? size - done : LARGEST_WRITE,
                              .timeout_ms = device_wait_ms(cx)};
        const int error = descriptor_call(cx, self, os_write, &request);
        done += request.done;
        if (done == size || (error != 0 && error != EAGAIN)) {
            return error;
        }
        if (!safepoint(cx)) {
            return SYSTEM_FAILED;
        }
    }
}

int descriptor_write(context *cx, descriptor *self, const void *bytes, size_t size) {
    size_t end = atomic_load_explicit(&self->end, memory_order_relaxed);
    if (UNLIKELY(size > OUTPUT_BUFFER_SIZE - end || unbuffered || self->revoked)) {
        const int error = descriptor_flush(cx, self);
        if (error != 0) {
            return error;
        }
        if (size > OUTPUT_BUFFER_SIZE || unbuffered || self->revoked) {
            return write_past_buffer(cx, self, bytes, size);
        }
        end = 0;
    }
    memcpy(self->buffer + end, bytes, size);
    atomic_store_explicit(&self->end, end + size, memory_order_release);
    return 0;
}

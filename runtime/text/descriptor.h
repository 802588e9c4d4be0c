/* An open file and its buffered output. It lies in malloc'd memory, so that it can be flushed and
 * closed once its port has been collected, and by a thread that cannot enter, as at exit. Functions
 * that return an int give zero, an errno value, or one of system.h's. */
#ifndef RUNTIME_TEXT_DESCRIPTOR_H
#define RUNTIME_TEXT_DESCRIPTOR_H

#include "runtime/text/system.h"

enum { OUTPUT_BUFFER_SIZE = 16 * 1024 };

/* Whoever makes it CLAIMED may use `file`, write out the buffer and close it. A claim is not held
 * across a safepoint, or a wait longer than POLL_INTERVAL_MS. */
typedef enum { DESCRIPTOR_UNUSED, DESCRIPTOR_IDLE, DESCRIPTOR_CLAIMED } descriptor_state;

typedef struct descriptor {
    _Atomic descriptor_state state;
    os_file file;
    struct os_folder *folder; /* NULL unless it is a folder that is being listed */
    bool is_open;
    char *path;

    /* The bytes from `start` to `end` wait to be written. Only the owner of the port's lock moves
     * `end`, and it appends without a claim. NULL for input. */
    uint8_t *buffer;
    atomic_size_t start, end;

    atomic_bool stalled; /* a write is waiting for the reader, or was given up on */
    atomic_bool revoked; /* by a shutdown, so its port is refused */

    /* These are open-files.c's. */
    void *_Atomic owner; /* a phantom link */
    struct descriptor *older, *next_unused;
} descriptor;

/* ---- For the owner of the port's lock ---- */

/* Makes one call on its `file` and `folder`. EAGAIN may also mean that another thread had claimed
 * it. */
int descriptor_call(context *cx, descriptor *self, os_call *call, os_request *request);

/* Both poll while they wait. What the device refuses stays buffered, for the next flush. */
int descriptor_write(context *cx, descriptor *self, const void *bytes, size_t size);
int descriptor_flush(context *cx, descriptor *self);

/* ---- For any thread, outside ---- */

static inline bool descriptor_claim(descriptor *self) {
    return atomic_compare_exchange_strong(&self->state, &(descriptor_state){DESCRIPTOR_IDLE},
                                          DESCRIPTOR_CLAIMED);
}

static inline void descriptor_unclaim(descriptor *self) {
    self->state = DESCRIPTOR_IDLE;
}

static inline bool descriptor_has_output(const descriptor *self) {
    return self->start != self->end;
}

/* Under a claim: writes out the buffer. EAGAIN means that some is left after `timeout_ms`. */
int descriptor_drain(descriptor *self, int timeout_ms);

/* From now on, each write is flushed at once. */
void descriptors_stop_buffering(void);

#endif

/* Queued callbacks, for C callers that must never wait. A call copies its arguments into a ring,
 * and the queue's own thread then makes the call through an ordinary trampoline.
 *
 * The ring is freed once the queue is closed. The queue's record and its function pointer are never
 * freed, since C may call at any time; they are reused with the trampoline. */
#ifndef FFI_CALLBACK_QUEUE_H
#define FFI_CALLBACK_QUEUE_H

#include "ffi/callback/trampoline.h"

enum { LONGEST_QUEUE = 1 << 24 };

typedef struct call_queue call_queue;

/* Opens a queue for at least `length` calls, and starts its thread. The signature of `target` must
 * return void. Returns NULL, with a condition stored, on failure. */
call_queue *make_queue(context *cx, trampoline *target, size_t length);

/* The function pointer that C calls. */
void *queue_code(const call_queue *self);

/* How many calls were dropped because the queue was full or closed. */
uint64_t queue_dropped(const call_queue *self);

/* Drops the calls that are waiting, and all later ones. */
void queue_close(call_queue *self);

/* For a shutdown: makes every queue drop new calls, waits for the calls that are already queued to
 * run, and then closes the queues. Returns false if the deadline passed first. */
bool queues_drain(context *cx, int64_t deadline);

/* In the child of a fork, empties each open queue and gives it a thread again. */
void queues_after_fork(void);

#endif

/* Queues: function pointers for threads that may never wait. A call copies its arguments into a
 * ring, and a thread of the queue's own passes them on to an ordinary callback. The ring is freed
 * once the queue is closed. The rest is small, and is reused with its slot, since a call may come
 * at any time. */
#ifndef FFI_CALLBACK_QUEUE_H
#define FFI_CALLBACK_QUEUE_H

#include "ffi/callback/trampoline.h"

enum { LONGEST_QUEUE = 1 << 24 };

typedef struct call_queue call_queue;

/* It passes calls on to the slot, whose signature returns void. NULL, with a condition stored, on
 * failure. */
call_queue *make_queue(context *cx, callback_slot *slot, size_t length);

void *queue_code(const call_queue *self);
uint64_t queue_dropped(const call_queue *self);

/* From now on calls are dropped, and so are those that wait. */
void queue_close(call_queue *self);

/* Has every queue drop new calls, and waits until the old ones have run or the deadline has passed.
 * False in that case. */
bool queues_drain(context *cx, int64_t deadline);

/* In the child of a fork, gives each queue a thread again. */
void queues_after_fork(void);

#endif

/* How a channel is laid out. */
#ifndef RUNTIME_PRIMITIVES_CHANNEL_H
#define RUNTIME_PRIMITIVES_CHANNEL_H

#include "runtime/vm/threads/event.h"
#include "runtime/vm/threads/named.h"

typedef struct {
    named_object head;
    event filled, emptied;
    size_t capacity;
    foster_lock lock;  /* guards what follows */
    value first, last; /* pairs of the list of items, while there are any */
    size_t length;
    bool closed;
} channel;

#endif

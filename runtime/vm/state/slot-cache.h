/* The free slots of a handle table that one thread keeps for itself. The table is
 * ffi/embed/handle-table.h; this struct is here because it is part of a thread's state. */
#ifndef RUNTIME_VM_STATE_SLOT_CACHE_H
#define RUNTIME_VM_STATE_SLOT_CACHE_H

#include <stdint.h>

/* It has numbers rather than pointers, so that it keeps no world alive past a shutdown. */
typedef struct {
    uint32_t first;  /* the index of the first in their list; meaningless if there are none */
    uint32_t serial; /* of the table that the slots are in */
    uint32_t count;
} slot_cache;

#endif

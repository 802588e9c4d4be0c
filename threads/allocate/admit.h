/* Asks the embedder before a thread takes more memory. */
#ifndef THREADS_ALLOCATE_ADMIT_H
#define THREADS_ALLOCATE_ADMIT_H

#include "threads/base/library.h"
#include "threads/base/record.h"

/* Whether the calling thread, which is managed, may take that many more bytes. */
static inline bool is_admitted(thread_record *r, size_t bytes) {
    const foster_embedder *embedder = atomic_load(&the_embedder);
    return embedder->admit == NULL || r->stage != STAGE_BUILT || r->holds > 0 ||
           embedder->admit(&r->head, bytes);
}

#endif

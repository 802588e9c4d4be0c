/* The process-wide state that adopt/init.c publishes for the rest of the library. */
#ifndef THREADS_BASE_LIBRARY_H
#define THREADS_BASE_LIBRARY_H

#include "threads/base/record.h"

/* Set once foster_threads_init has succeeded. */
extern atomic_bool library_running;

/* The runtime's hooks. NULL until foster_threads_embed has succeeded. */
extern const foster_embedder *_Atomic the_embedder;

/* The embedder's barrier. NULL if there is none, so that no code can run during a collection. */
foster_barrier *library_barrier(void);

/* Whether the embedder lets the calling thread, which is managed, take that many more bytes. */
bool library_admits(thread_record *r, size_t bytes);

/* FOSTER_OK once the library is running, and FOSTER_NOT_RUNNING before. */
foster_status library_check(void);

#endif

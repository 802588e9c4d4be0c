/* The process-wide state that adopt/init.c publishes for the rest of the library. */
#ifndef THREADS_BASE_LIBRARY_H
#define THREADS_BASE_LIBRARY_H

#include <foster/threads-inline.h>

/* Set once the library has started. */
extern atomic_bool library_running;

/* The runtime's hooks. NULL until foster_threads_embed has succeeded. */
extern const foster_embedder *_Atomic the_embedder;

/* The hooks of a runtime that runs registered. NULL until foster_threads_set_adapter has
 * succeeded. */
extern const foster_adapter *_Atomic the_adapter;

/* Set if foster_threads_init has left bdwgc for another runtime to start. It finishes the
 * library's start, or says why it cannot. */
extern foster_status (*_Atomic library_finish_start)(void);

/* The embedder's barrier. NULL if there is none, so that no code can run during a collection. */
foster_barrier *library_barrier(void);

/* FOSTER_OK once the library is running, and FOSTER_NOT_RUNNING before foster_threads_init. */
foster_status library_check(void);

#endif

/* The end of a thread's life in the runtime. */
#ifndef THREADS_ADOPT_THREAD_EXIT_H
#define THREADS_ADOPT_THREAD_EXIT_H

#include "threads/base/record.h"

/* The hook that runs as a thread exits. Its argument is that thread's record. */
void thread_exit_hook(void *record);

/* Has the embedder destroy any object of a thread's, and frees the thread's record. The thread is
 * either the caller or one that has vanished. Neither the adapter nor the thread hook is told. Call
 * it outside, owning no lock. */
void thread_exit_reap(thread_record *r);

/* Reaps the threads that have ended without running the exit hook, if the thread list has doubled
 * since the last search. Call it outside, owning no lock. */
void thread_exit_reap_vanished(void);

#endif

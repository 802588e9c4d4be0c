/* The beginning and the end of a thread's life in the runtime. */
#ifndef THREADS_ADOPT_ADOPT_H
#define THREADS_ADOPT_ADOPT_H

#include "threads/base/record.h"

/* The exit hook. Its argument is the calling thread's record. */
void thread_exit_hook(void *record);

/* Frees the record of an adopted thread that has vanished. Called outside, with no lock held. */
void thread_exit_reap(thread_record *r);

#endif

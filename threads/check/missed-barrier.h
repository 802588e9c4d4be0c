/* The part of gc-verify that finds a store, or a weak read, which light code made without the
 * barrier. */
#ifndef THREADS_CHECK_MISSED_BARRIER_H
#define THREADS_CHECK_MISSED_BARRIER_H

#include "threads/heap/marker.h"

/* A check runs with the threads stopped, once the barrier's logs have been traced. Each object that
 * should have been marked, and is not, is logged, counted and marked. */
typedef struct {
    marker *tracer;
    size_t missed;
} barrier_check;

/* Checks every word of the runtime's marked objects. */
void barrier_check_heap(barrier_check *check);

/* Checks one root. `check` is a barrier_check. */
void barrier_check_root(const void *word, void *check);

#endif

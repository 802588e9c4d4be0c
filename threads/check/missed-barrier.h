/* The part of gc-verify that finds a store, or a weak read, which light code made without the
 * barrier. */
#ifndef THREADS_CHECK_MISSED_BARRIER_H
#define THREADS_CHECK_MISSED_BARRIER_H

#include "threads/heap/marker.h"

/* Reports each unmarked object that a marked one points to, and then marks it. Call it with the
 * threads stopped, once the barrier's logs have been traced. An unmarked object that only a root
 * points to is left for verify_after_collection to find. */
void verify_marks_are_complete(marker *tracer);

#endif

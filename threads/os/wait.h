/* Turns a deadline into the length of one sleep, for a system's wait on a word. */
#ifndef THREADS_OS_WAIT_H
#define THREADS_OS_WAIT_H

#include "threads/os/sys.h"

#include <time.h>

enum { NANOSECONDS = 1000000000, LONGEST_SLEEP = 1000 /* seconds, which fit any system's type */ };

/* The time left, at most `most_seconds`. It is never zero, which some systems take to mean for
 * ever. */
static inline int64_t nanoseconds_until(int64_t deadline, int64_t most_seconds) {
    int64_t now = sys_clock();
    int64_t left = deadline > now ? deadline - now : 1;
    return left < most_seconds * NANOSECONDS ? left : most_seconds * NANOSECONDS;
}

static inline int32_t microseconds_until(int64_t deadline, int64_t most_seconds) {
    return (int32_t)((nanoseconds_until(deadline, most_seconds) + 999) / 1000);
}

static inline struct timespec as_timespec(int64_t nanoseconds) {
    return (struct timespec){.tv_sec = (time_t)(nanoseconds / NANOSECONDS),
                             .tv_nsec = (long)(nanoseconds % NANOSECONDS)};
}

#endif

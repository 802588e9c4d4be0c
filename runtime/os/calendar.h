/* The time of day, the processor's time, and the local time zone. */
#ifndef RUNTIME_OS_CALENDAR_H
#define RUNTIME_OS_CALENDAR_H

#include <stdbool.h>
#include <stdint.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

typedef enum {
    OS_CLOCK_UTC,       /* since 1970 began, leap seconds apart */
    OS_CLOCK_MONOTONIC, /* it never steps back */
    OS_CLOCK_PROCESS,   /* the processor's time for all threads */
    OS_CLOCK_THREAD     /* and for the caller */
} os_clock;

/* Neither blocks. OS_CLOCK_MONOTONIC is for the second alone: foster_clock reads it. */
bool os_read_clock(os_clock clock, int64_t *nanoseconds);
bool os_clock_resolution(os_clock clock, int64_t *nanoseconds);

/* The seconds by which the local zone is ahead of UTC at an instant from the year 1700 to 3000, or
 * zero if the system cannot tell. It may read files, so call it outside. */
int32_t os_zone_offset(int64_t seconds_since_1970);

#endif

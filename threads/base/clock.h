/* Units of time, and a plain sleep. All times are nanoseconds on sys_clock. */
#ifndef THREADS_BASE_CLOCK_H
#define THREADS_BASE_CLOCK_H

#include <stdint.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND };

/* How long one thread waits for another before it logs the stall or gives up. */
enum { STALL_TIME = 2000 * MILLISECOND };

/* Sleeps until `deadline`, whatever signals arrive. The caller must be outside, not managed. */
void sleep_until(int64_t deadline);

#endif

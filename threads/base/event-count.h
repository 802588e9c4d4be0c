/* An event count: a way to sleep until some state changes, which unlike a condition variable needs
 * no lock. A waiter reads `count`, tests the state, and passes what it read to event_count_wait. A
 * thread that changes the state then calls event_count_signal. */
#ifndef THREADS_BASE_EVENT_COUNT_H
#define THREADS_BASE_EVENT_COUNT_H

#include <stdatomic.h>
#include <stdint.h>

/* All zeroes is a valid initial state. */
typedef struct {
    _Atomic uint32_t count, sleepers;
} event_count;

/* Sleeps while the count is `seen`, until `deadline` at most. It may wake spuriously. Call it
 * outside. */
void event_count_wait(event_count *event, uint32_t seen, int64_t deadline);

/* Advances the count and wakes every waiter. It never blocks. */
void event_count_signal(event_count *event);

#endif

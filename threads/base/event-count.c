/* Event counts, built on the system's wait for a word.
 *
 * A waiter raises `sleepers` and then loads `count`; a signaller raises `count` and then loads
 * `sleepers`. At least one sees the other's change, so no wake-up is lost. */
#include "threads/base/event-count.h"

#include "threads/os/sys.h"

void event_count_wait(event_count *event, uint32_t seen, int64_t deadline) {
    atomic_fetch_add(&event->sleepers, 1);
    if (atomic_load(&event->count) == seen) {
        sys_wait(&event->count, seen, deadline);
    }
    atomic_fetch_sub(&event->sleepers, 1);
}

void event_count_signal(event_count *event) {
    atomic_fetch_add(&event->count, 1);
    if (atomic_load(&event->sleepers) != 0) {
        sys_wake_all(&event->count);
    }
}

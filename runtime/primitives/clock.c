/* The clocks and the local time zone, for time objects and dates. */
#include "runtime/number/number.h"
#include "runtime/os/calendar.h"
#include "runtime/value/primitive.h"

#include <stdatomic.h>

/* What to add to foster_clock to make it agree with UTC at its first reading; zero until then. */
static _Atomic int64_t monotonic_origin;

static bool read_monotonic_clock(int64_t *nanoseconds) {
    if (monotonic_origin == 0) {
        int64_t utc;
        if (!os_read_clock(OS_CLOCK_UTC, &utc)) {
            return false;
        }
        atomic_compare_exchange_strong(&monotonic_origin, &(int64_t){0},
                                       (utc - foster_clock()) | 1);
    }
    *nanoseconds = foster_clock() + monotonic_origin;
    return true;
}

LIGHT_PRIMITIVE(read_clock, "(%read-clock clock resolution?)",
                "The reading or the resolution of an os_clock, in nanoseconds.") {
    size_t index;
    if (!index_argument(cx, args[0], OS_CLOCK_THREAD + 1, &index)) {
        return FAILED;
    }
    const os_clock clock = (os_clock)index;
    int64_t nanoseconds;
    const bool known = is_true(args[1])              ? os_clock_resolution(clock, &nanoseconds)
                       : clock == OS_CLOCK_MONOTONIC ? read_monotonic_clock(&nanoseconds)
                                                     : os_read_clock(clock, &nanoseconds);
    return known ? integer_from_int64(cx, nanoseconds)
                 : fail(cx, ERROR_GENERAL, NIL, "the system would not tell the time");
}

static void replace_by_offset(void *seconds) {
    *(int64_t *)seconds = os_zone_offset(*(int64_t *)seconds);
}

PRIMITIVE(zone_offset, "(%zone-offset seconds)",
          "The local zone's offset at an instant from the year 1700 to 3000.") {
    int64_t seconds;
    if (!integer_to_int64(args[0], &seconds)) {
        return wrong_type(cx, "seconds since 1970", args[0]);
    }
    foster_thread_outside(cx->thread, replace_by_offset, &seconds);
    return make_fixnum((intptr_t)seconds);
}

/* Clocks and the local time zone on POSIX systems. */
#include "runtime/os/time64-posix.h"

#include "runtime/os/calendar.h"

#include <time.h>

/* After 28 years the days of the week fall on the same dates again, until 2100. */
enum { SECONDS_PER_DAY = 86400, CALENDAR_CYCLE = (28 * 365 + 7) * SECONDS_PER_DAY };

static bool ask(int (*question)(clockid_t, struct timespec *), os_clock clock,
                int64_t *nanoseconds) {
    const clockid_t ids[] = {[OS_CLOCK_UTC] = CLOCK_REALTIME,
                             [OS_CLOCK_MONOTONIC] = CLOCK_MONOTONIC,
                             [OS_CLOCK_PROCESS] = CLOCK_PROCESS_CPUTIME_ID,
                             [OS_CLOCK_THREAD] = CLOCK_THREAD_CPUTIME_ID};
    struct timespec answer = {0};
    const bool known = question(ids[clock], &answer) == 0;
    *nanoseconds = (int64_t)answer.tv_sec * NANOSECONDS_PER_SECOND + answer.tv_nsec;
    return known;
}

bool os_read_clock(os_clock clock, int64_t *nanoseconds) {
    return ask(clock_gettime, clock, nanoseconds);
}

bool os_clock_resolution(os_clock clock, int64_t *nanoseconds) {
    return ask(clock_getres, clock, nanoseconds);
}

/* An instant that a narrow time_t can hold, and that most likely has the same offset. */
static time_t representable(int64_t seconds) {
    while ((time_t)seconds != seconds) {
        seconds += seconds > 0 ? -CALENDAR_CYCLE : CALENDAR_CYCLE;
    }
    return (time_t)seconds;
}

static int32_t second_of_day(const struct tm *fields) {
    return (fields->tm_hour * 60 + fields->tm_min) * 60 + fields->tm_sec;
}

/* Not every system has tm_gmtoff. Without tzset, localtime_r need not notice a change of zone. */
int32_t os_zone_offset(int64_t seconds_since_1970) {
    const time_t instant = representable(seconds_since_1970);
    struct tm local, universal;
    tzset();
    if (localtime_r(&instant, &local) == NULL || gmtime_r(&instant, &universal) == NULL) {
        return 0;
    }
    const int days_ahead = local.tm_year != universal.tm_year ? local.tm_year - universal.tm_year
                                                              : local.tm_yday - universal.tm_yday;
    return days_ahead * SECONDS_PER_DAY + second_of_day(&local) - second_of_day(&universal);
}

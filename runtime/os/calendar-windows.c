/* Clocks and the local time zone on Windows, whose C library knows no time before 1970. */
#include "runtime/os/calendar.h"

#include "runtime/os/ticks-windows.h"

/* The processor's time is counted at each interrupt of the timer, 64 times a second. */
enum { TIMER_NANOSECONDS = NANOSECONDS_PER_SECOND / 64 };

bool os_read_clock(os_clock clock, int64_t *nanoseconds) {
    if (clock == OS_CLOCK_UTC) {
        FILETIME now;
        GetSystemTimePreciseAsFileTime(&now);
        *nanoseconds =
            (ticks_of(now) - SECONDS_FROM_1601_TO_1970 * TICKS_PER_SECOND) * NANOSECONDS_PER_TICK;
        return true;
    }
    FILETIME start, end, kernel = {0}, user = {0};
    const BOOL known = clock == OS_CLOCK_PROCESS
                           ? GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user)
                           : GetThreadTimes(GetCurrentThread(), &start, &end, &kernel, &user);
    *nanoseconds = (ticks_of(kernel) + ticks_of(user)) * NANOSECONDS_PER_TICK;
    return known;
}

bool os_clock_resolution(os_clock clock, int64_t *nanoseconds) {
    const bool is_processor = clock == OS_CLOCK_PROCESS || clock == OS_CLOCK_THREAD;
    *nanoseconds = is_processor ? TIMER_NANOSECONDS : NANOSECONDS_PER_TICK;
    return true;
}

int32_t os_zone_offset(int64_t seconds_since_1970) {
    const int64_t ticks = (seconds_since_1970 + SECONDS_FROM_1601_TO_1970) * TICKS_PER_SECOND;
    const FILETIME instant = filetime_of(ticks);
    SYSTEMTIME universal, local;
    TIME_ZONE_INFORMATION rules;
    FILETIME shifted;
    if (!FileTimeToSystemTime(&instant, &universal)) {
        return 0;
    }
    const BOOL has_rules = GetTimeZoneInformationForYear(universal.wYear, NULL, &rules);
    return SystemTimeToTzSpecificLocalTime(has_rules ? &rules : NULL, &universal, &local) &&
                   SystemTimeToFileTime(&local, &shifted)
               ? (int32_t)((ticks_of(shifted) - ticks) / TICKS_PER_SECOND)
               : 0;
}

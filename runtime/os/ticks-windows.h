/* Windows's unit of time: ticks of 100 ns, which count from 1601. */
#ifndef RUNTIME_OS_TICKS_WINDOWS_H
#define RUNTIME_OS_TICKS_WINDOWS_H

#include <stdint.h>
#include <windows.h>

enum { TICKS_PER_SECOND = 10000000, NANOSECONDS_PER_TICK = 100 };
#define SECONDS_FROM_1601_TO_1970 INT64_C(11644473600)

static inline int64_t ticks_of(FILETIME time) {
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

static inline FILETIME filetime_of(int64_t ticks) {
    return (FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)};
}

#endif

/* The monotonic clock, and sleeping by it. */
#include "threads/base/clock.h"

#include "threads/os/sys.h"

#include <foster/threads-inline.h>

int64_t foster_clock(void) {
    return sys_clock();
}

void sleep_until(int64_t deadline) {
    static const _Atomic uint32_t unchanging;
    while (sys_clock() < deadline) {
        sys_wait(&unchanging, 0, deadline);
    }
}

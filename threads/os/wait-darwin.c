/* Sleeping on a word on macOS 10.12 and later, with the calls that its C++ library uses for
 * std::atomic::wait. No public header declares them. */
#include "threads/os/wait.h"

#include <AvailabilityMacros.h>
#include <errno.h>

int __ulock_wait(uint32_t operation, void *address, uint64_t value, uint32_t microseconds);
int __ulock_wake(uint32_t operation, void *address, uint64_t value);

enum { UL_COMPARE_AND_WAIT = 1, ULF_WAKE_ALL = 0x100 };

void sys_wait(const _Atomic uint32_t *word, uint32_t expected, int64_t deadline) {
    int saved = errno;
    __ulock_wait(UL_COMPARE_AND_WAIT, (void *)word, expected,
                 (uint32_t)microseconds_until(deadline, LONGEST_SLEEP));
    errno = saved;
}

static void wake(const _Atomic uint32_t *word, uint32_t flags) {
    int saved = errno;
    __ulock_wake(UL_COMPARE_AND_WAIT | flags, (void *)word, 0);
    errno = saved;
}

void sys_wake_one(const _Atomic uint32_t *word) {
    wake(word, 0);
}

void sys_wake_all(const _Atomic uint32_t *word) {
    wake(word, ULF_WAKE_ALL);
}

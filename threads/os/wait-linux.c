/* Sleeping on a word, with the futex of Linux. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "common/os/sanitizers.h"
#include "threads/os/sys.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#if TSAN_SIGNALS_WAITERS
#include <sanitizer/linux_syscall_hooks.h>
#endif

enum { SECOND = 1000000000, LONGEST_SLEEP_IN_SECONDS = 1 << 20 };

/* What SYS_futex takes, whatever the width of the C library's time_t. */
typedef struct {
    __kernel_long_t seconds, nanoseconds;
} futex_timeout;

static void futex(const _Atomic uint32_t *word, int operation, uint32_t argument,
                  const futex_timeout *timeout) {
    int saved = errno;
#if TSAN_SIGNALS_WAITERS
    __sanitizer_syscall_pre_futex(word, operation, argument, timeout, NULL, 0);
    long result = syscall(SYS_futex, word, operation, argument, timeout, NULL, 0);
    __sanitizer_syscall_post_futex(result, word, operation, argument, timeout, NULL, 0);
#else
    syscall(SYS_futex, word, operation, argument, timeout, NULL, 0);
#endif
    errno = saved;
}

void sys_wait(const _Atomic uint32_t *word, uint32_t expected, int64_t deadline) {
    if (deadline == INT64_MAX) {
        futex(word, FUTEX_WAIT_PRIVATE, expected, NULL);
        return;
    }
    int64_t now = sys_clock();
    if (deadline > now) {
        int64_t seconds = (deadline - now) / SECOND;
        futex_timeout timeout = {(__kernel_long_t)(seconds < LONGEST_SLEEP_IN_SECONDS
                                                       ? seconds
                                                       : LONGEST_SLEEP_IN_SECONDS),
                                 (__kernel_long_t)((deadline - now) % SECOND)};
        futex(word, FUTEX_WAIT_PRIVATE, expected, &timeout);
    }
}

void sys_wake_one(const _Atomic uint32_t *word) {
    futex(word, FUTEX_WAKE_PRIVATE, 1, NULL);
}

void sys_wake_all(const _Atomic uint32_t *word) {
    futex(word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL);
}

/* Keeps a failed write from raising SIGPIPE or SIGXFSZ: both are blocked for the write, and the one
 * that it raised is then consumed. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <foster/threads.h>

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

static bool is_pending(int number) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, number) == 1;
}

/* Not every EPIPE or EFBIG comes with a signal, so the function must not wait for one. */
static void take_if_pending(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
#if defined(_POSIX_REALTIME_SIGNALS) && _POSIX_REALTIME_SIGNALS > 0
    while (sigtimedwait(&only, NULL, &(struct timespec){0}) < 0 && errno == EINTR) {
    }
#else
    if (is_pending(number)) {
        sigwait(&only, &number);
    }
#endif
}

/* Consumes the signal that the write raised, but leaves pending any that the host already had. If
 * the host's signal was pending for the process, the write's signal is a separate one, and is the
 * first to be taken. If the host's was pending for this thread, the two have merged into one, so
 * the signal is raised again. */
static void take_back(int number, bool host_has_one) {
    take_if_pending(number);
    if (host_has_one && !is_pending(number)) {
        pthread_kill(pthread_self(), number);
    }
}

int foster_write_without_signals(int (*body)(void *), void *data) {
    sigset_t both;
    sigset_t before;
    sigemptyset(&both);
    sigaddset(&both, SIGPIPE);
    sigaddset(&both, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &both, &before);
    const bool had_pipe = sigismember(&before, SIGPIPE) == 1 && is_pending(SIGPIPE);
    const bool had_size = sigismember(&before, SIGXFSZ) == 1 && is_pending(SIGXFSZ);

    const int host_errno = errno;
    const int error = body(data);
    if (error == EPIPE) {
        take_back(SIGPIPE, had_pipe);
    } else if (error == EFBIG) {
        take_back(SIGXFSZ, had_size);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = host_errno;
    return error;
}

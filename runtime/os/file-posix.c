/* Files on POSIX systems. */
#undef _GNU_SOURCE /* which would change the type of strerror_r */
#undef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#define _DARWIN_C_SOURCE        /* or macOS would hide O_NOFOLLOW */

#include "runtime/os/file.h"

#include <foster/threads.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Some systems refuse a transfer of 2 GiB or more. */
enum { LARGEST_TRANSFER = 1 << 30 };

static int system_flags(unsigned flags) {
    const int access = (flags & OS_WRITE) == 0  ? O_RDONLY
                       : (flags & OS_READ) == 0 ? O_WRONLY
                                                : O_RDWR;
    return access | ((flags & OS_APPEND) != 0 ? O_APPEND : 0) |
           ((flags & OS_CREATE) != 0 ? O_CREAT : 0) | ((flags & OS_EXCLUSIVE) != 0 ? O_EXCL : 0) |
           ((flags & OS_NOFOLLOW) != 0 ? O_NOFOLLOW : 0) |
           ((flags & OS_TRUNCATE) != 0 ? O_TRUNC : 0) | O_NONBLOCK | O_CLOEXEC | O_NOCTTY;
}

/* FreeBSD and NetBSD each have an error of their own for a link that is not to be followed. */
static int refusal_of(const os_request *request, int error) {
    struct stat facts;
    if ((request->flags & OS_NOFOLLOW) != 0 && error != EEXIST &&
        lstat(request->path, &facts) == 0 && S_ISLNK(facts.st_mode)) {
        return ELOOP;
    }
    const bool lacks_reader =
        error == ENXIO && stat(request->path, &facts) == 0 && S_ISFIFO(facts.st_mode);
    return lacks_reader ? EAGAIN : error;
}

int os_open(os_request *request) {
    do {
        request->file = open(request->path, system_flags(request->flags), request->permissions);
    } while (request->file < 0 && errno == EINTR);
    if (request->file < 0) {
        return refusal_of(request, errno);
    }
    struct stat facts;
    if ((request->flags & OS_WRITE) == 0 && fstat((int)request->file, &facts) == 0 &&
        S_ISDIR(facts.st_mode)) {
        os_close(request);
        return EISDIR;
    }
    return 0;
}

/* A read tells a FIFO with no writer, which is at its end, from one whose writer is silent. Only
 * poll tells it from one whose writer has come and gone. */
int os_await_writer(os_request *request) {
    struct pollfd watch = {.fd = (int)request->file, .events = POLLIN};
    struct stat facts;
    if (fstat(watch.fd, &facts) != 0 || !S_ISFIFO(facts.st_mode)) {
        return 0;
    }
    const ssize_t got = read(watch.fd, request->into, 1);
    request->done = got > 0;
    return got != 0 || poll(&watch, 1, request->timeout_ms) > 0 ? 0 : EAGAIN;
}

int os_step_back(os_request *request) {
    return lseek((int)request->file, -(off_t)request->size, SEEK_CUR) >= 0 ? 0 : errno;
}

int os_pause(os_request *request) {
    (void)poll(NULL, 0, request->timeout_ms);
    return 0;
}

size_t os_spare_descriptors(os_file latest) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur > INT_MAX) {
        return INT_MAX;
    }
    return limit.rlim_cur > (rlim_t)latest ? (size_t)(limit.rlim_cur - (rlim_t)latest - 1) : 0;
}

static size_t transfer_size(size_t size) {
    return size < LARGEST_TRANSFER ? size : LARGEST_TRANSFER;
}

int os_read(os_request *request) {
    struct pollfd watch = {.fd = (int)request->file, .events = POLLIN};
    const int ready = poll(&watch, 1, request->timeout_ms);
    if (ready == 0) {
        return EAGAIN;
    }
    const ssize_t got =
        ready < 0 ? -1 : read(watch.fd, request->into, transfer_size(request->size));
    if (got < 0) {
        return errno == EINTR ? EAGAIN : errno;
    }
    request->done = (size_t)got;
    return 0;
}

static int write_all(void *data) {
    os_request *request = data;
    for (request->done = 0; request->done < request->size;) {
        const ssize_t wrote = write((int)request->file, (const char *)request->from + request->done,
                                    transfer_size(request->size - request->done));
        if (wrote >= 0) {
            request->done += (size_t)wrote;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

int os_write(os_request *request) {
    const int error = foster_write_without_signals(write_all, request);
    if (error == EAGAIN) {
        (void)poll(&(struct pollfd){.fd = (int)request->file, .events = POLLOUT}, 1,
                   request->timeout_ms);
    }
    return error;
}

/* After EINTR the descriptor is gone all the same, and may already be another thread's. */
int os_close(os_request *request) {
    return close((int)request->file) == 0 || errno == EINTR ? 0 : errno;
}

int os_delete(os_request *request) {
    return unlink(request->path) == 0 ? 0 : errno;
}

int os_find(os_request *request) {
    struct stat facts;
    return stat(request->path, &facts) == 0 ? 0 : errno;
}

int os_find_file(os_request *request) {
    struct stat facts;
    if (stat(request->path, &facts) != 0) {
        return errno;
    }
    return S_ISDIR(facts.st_mode) ? EISDIR : 0;
}

os_file os_standard_input(void) {
    return STDIN_FILENO;
}

const char *os_error_text(int error, char *space, size_t size) {
    return strerror_r(error, space, size) == 0 ? space : "unknown error";
}

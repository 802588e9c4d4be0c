/* stdout and stderr on POSIX systems.
 *
 * Their descriptors are the host's, and must stay blocking. So stdio is given only what the device
 * has just been seen to have room for, and a later flush of that does not block either. */
#include "runtime/os/standard.h"

#include "runtime/os/room.h"

#include <foster/threads.h>

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

/* What a pipe or a socket, and a terminal, will take once poll has called it writable. */
#ifdef PIPE_BUF
enum { PIPE_ROOM = PIPE_BUF };
#else
enum { PIPE_ROOM = _POSIX_PIPE_BUF };
#endif
enum { TERMINAL_ROOM = 255 };

bool os_try_lock_standard(FILE *standard) {
    return ftrylockfile(standard) == 0;
}

void os_unlock_standard(FILE *standard) {
    funlockfile(standard);
}

/* One that has failed counts, since a write will say why. So does a stream with no descriptor. */
static bool is_writable(FILE *standard, int timeout_ms) {
    struct pollfd watch = {.fd = fileno(standard), .events = POLLOUT};
    return watch.fd < 0 || poll(&watch, 1, timeout_ms) > 0;
}

bool os_standards_share_device(void) {
    struct stat output, errors;
    return fstat(fileno(stdout), &output) == 0 && !S_ISREG(output.st_mode) &&
           fstat(fileno(stderr), &errors) == 0 && output.st_dev == errors.st_dev &&
           output.st_ino == errors.st_ino;
}

int os_await_standard(os_request *request) {
    return is_writable(request->standard, request->timeout_ms) ? 0 : EAGAIN;
}

/* stdio has dropped its buffer by now, so the failure must not pass for a pause. */
static int stdio_error(void) {
    return errno == 0 || errno == EAGAIN ? EIO : errno;
}

static int flush(void *standard) {
    if (!os_buffer_may_hold_output(standard)) {
        return 0;
    }
    if (!is_writable(standard, 0)) {
        return EAGAIN;
    }
    return fflush(standard) == 0 ? 0 : stdio_error();
}

int os_flush_standard(os_request *request) {
    return foster_write_without_signals(flush, request->standard);
}

static int put_directly(os_request *request, size_t size) {
    const ssize_t taken =
        write(fileno(request->standard), (const char *)request->from + request->done, size);
    if (taken < 0) {
        return errno == EINTR ? EAGAIN : errno;
    }
    request->done += (size_t)taken;
    return 0;
}

/* A line-buffered fwrite can fail and still give a full count, hence the look at ferror. */
static int put(os_request *request, size_t size) {
    if (request->unbuffered && fileno(request->standard) >= 0) {
        return put_directly(request, size);
    }
    errno = 0;
    const size_t taken =
        fwrite((const char *)request->from + request->done, 1, size, request->standard);
    request->done += taken;
    return taken == size && !(errno != 0 && ferror(request->standard)) ? 0 : stdio_error();
}

/* A terminal's driver asks for room anew at each tab and line ending, which it may expand. This is
 * the number of bytes before the first. */
static size_t plain_length(const char *bytes, size_t size) {
    size_t length = 0;
    while (length < size && bytes[length] != '\n' && bytes[length] != '\r' &&
           bytes[length] != '\t') {
        length++;
    }
    return length;
}

/* Into an empty buffer, once the device has room. */
static int put_piece(os_request *request, bool to_terminal) {
    const size_t left = request->size - request->done;
    if (!to_terminal) {
        return put(request, left < PIPE_ROOM ? left : PIPE_ROOM);
    }
    const size_t plain = plain_length((const char *)request->from + request->done,
                                      left < TERMINAL_ROOM ? left : TERMINAL_ROOM);
    if (plain > 0) {
        return put(request, plain);
    }
    const int error = put(request, 1);
    return error != 0 ? error : flush(request->standard);
}

static int put_in_pieces(void *data) {
    os_request *request = data;
    const int file = fileno(request->standard);
    struct stat facts;
    const bool never_waits = fstat(file, &facts) != 0 || S_ISREG(facts.st_mode);
    const bool to_terminal = !never_waits && S_ISCHR(facts.st_mode) && isatty(file);
    int error = 0;
    while (error == 0 && request->done < request->size && (error = flush(request->standard)) == 0) {
        error = never_waits                         ? put(request, request->size)
                : is_writable(request->standard, 0) ? put_piece(request, to_terminal)
                                                    : EAGAIN;
    }
    return error;
}

/* Whether the bytes can join those in the buffer, with no system call now and no wait later. */
static bool fits_in_buffer(const os_request *request) {
    if (!os_buffer_is_by_line(request->standard)) {
        return os_buffer_has_room(request->standard, request->size, PIPE_ROOM);
    }
    return os_buffer_has_room(request->standard, request->size, TERMINAL_ROOM) &&
           plain_length(request->from, request->size) == request->size;
}

/* Masking the signals costs many times what a small write to the buffer does. */
int os_write_standard(os_request *request) {
    request->done = 0;
    return !request->unbuffered && fits_in_buffer(request)
               ? put(request, request->size)
               : foster_write_without_signals(put_in_pieces, request);
}

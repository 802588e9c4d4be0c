/* Writes perf's map. The file is opened anew for each line, since a host may close descriptors that
 * it does not know, and reuse their numbers. */
#include "runtime/os/perf.h"

#ifndef __linux__
#error "only Linux has perf"
#endif

#include <errno.h>
#include <fcntl.h>
#include <foster/threads.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The process whose map this one's memory matches, and how much of that map is whole lines. A child
 * copies no more, since its parent may go on to list code that the child lacks. */
static _Atomic pid_t map_process;
static _Atomic long map_length;

/* Anyone may have put something at this path. So it must be a plain file of this user's, and not a
 * link of either kind to another file. O_NONBLOCK is in case it is a fifo. */
static int open_map(pid_t process, int flags) {
    char path[sizeof "/tmp/perf-2147483647.map"];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)process);
    const int file = open(path, flags | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0600);
    struct stat about;
    if (file >= 0 && (fstat(file, &about) != 0 || !S_ISREG(about.st_mode) || about.st_nlink != 1 ||
                      about.st_uid != geteuid() || fchmod(file, 0600) != 0)) {
        close(file);
        return -1;
    }
    return file;
}

typedef struct {
    int file;
    const char *bytes;
    size_t size;
} write_request;

static int write_all(void *data) {
    for (write_request *left = data; left->size > 0;) {
        const ssize_t written = write(left->file, left->bytes, left->size);
        if (written <= 0) {
            return written < 0 ? errno : EIO;
        }
        left->bytes += written;
        left->size -= (size_t)written;
    }
    return 0;
}

static bool append(int file, const char *bytes, size_t size) {
    return foster_write_without_signals(write_all, &(write_request){file, bytes, size}) == 0;
}

/* Returns how many bytes it has copied. */
static long copy(int from, int to, long length) {
    char block[1024];
    long done = 0;
    while (done < length) {
        const size_t left = (size_t)(length - done);
        const ssize_t got = read(from, block, left < sizeof block ? left : sizeof block);
        if (got <= 0 || !append(to, block, (size_t)got)) {
            break;
        }
        done += got;
    }
    return done;
}

static void copy_map_for_child(void) {
    const int saved = errno;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const pid_t parent = atomic_exchange(&map_process, getpid());
    const long length = atomic_exchange(&map_length, 0);
    const int from = parent != getpid() ? open_map(parent, O_RDONLY) : -1;
    if (from >= 0) {
        const int to = open_map(getpid(), O_WRONLY | O_CREAT);
        if (to >= 0) {
            map_length = ftruncate(to, 0) == 0 ? copy(from, to, length) : 0;
            close(to);
        }
        close(from);
    }
    pthread_setcancelstate(cancellation, &cancellation);
    errno = saved;
}

static void raise_length(long end) {
    long known = atomic_load(&map_length);
    while (known < end && !atomic_compare_exchange_weak(&map_length, &known, end)) {
    }
}

/* The file is not emptied first, since another compiler in the process may be using it too. */
void os_append_to_perf_map(const char *line, size_t size) {
    pid_t none = 0;
    if (atomic_compare_exchange_strong(&map_process, &none, getpid())) {
        pthread_atfork(NULL, NULL, copy_map_for_child);
    }
    const int file = open_map(getpid(), O_WRONLY | O_CREAT | O_APPEND);
    if (file >= 0) {
        if (append(file, line, size)) {
            raise_length((long)lseek(file, 0, SEEK_CUR));
        }
        close(file);
    }
}

/* The file system on POSIX systems. */
#include "runtime/os/time64-posix.h"

#include "runtime/os/filesystem.h"

#include <foster/threads.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_atim st_atimespec
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum { FIRST_PATH_SIZE = 256 };

static int outcome(int result) {
    return result == 0 ? 0 : errno;
}

int os_make_folder(os_request *request) {
    return outcome(mkdir(request->path, (mode_t)os_operand(request, 0)));
}

int os_make_fifo(os_request *request) {
    return outcome(mkfifo(request->path, (mode_t)os_operand(request, 0)));
}

int os_set_mode(os_request *request) {
    return outcome(chmod(request->path, (mode_t)os_operand(request, 0)));
}

int os_make_hard_link(os_request *request) {
    return outcome(link(request->path, os_new_path(request)));
}

int os_make_symlink(os_request *request) {
    return outcome(symlink(request->path, os_new_path(request)));
}

int os_rename(os_request *request) {
    return outcome(rename(request->path, os_new_path(request)));
}

/* POSIX allows either error for a folder that is not empty. */
int os_delete_folder(os_request *request) {
    const int error = outcome(rmdir(request->path));
    return error == EEXIST ? ENOTEMPTY : error;
}

int os_set_owner(os_request *request) {
    return outcome(
        chown(request->path, (uid_t)os_operand(request, 0), (gid_t)os_operand(request, 1)));
}

/* `fill` stores a path and its NUL, or gives ERANGE if it needs more space. */
static int give_path(os_request *request, int (*fill)(const char *path, char *space, size_t size)) {
    int error = ERANGE;
    for (size_t size = FIRST_PATH_SIZE; error == ERANGE; size *= 2) {
        char *space = malloc(size);
        error = space != NULL ? fill(request->path, space, size) : ENOMEM;
        if (error == 0) {
            os_results_of(request)->path = space;
        } else {
            free(space);
        }
    }
    return error;
}

static int fill_with_target(const char *path, char *space, size_t size) {
    const ssize_t length = readlink(path, space, size);
    if (length < 0 || (size_t)length == size) {
        return length < 0 ? errno : ERANGE;
    }
    space[length] = 0;
    return 0;
}

int os_read_symlink(os_request *request) {
    return give_path(request, fill_with_target);
}

static int fill_with_current_folder(const char *path, char *space, size_t size) {
    (void)path;
    return getcwd(space, size) != NULL ? 0 : errno;
}

int os_current_folder(os_request *request) {
    return give_path(request, fill_with_current_folder);
}

int os_real_path(os_request *request) {
    return (os_results_of(request)->path = realpath(request->path, NULL)) != NULL ? 0 : errno;
}

int os_temporary_folder(os_request *request) {
    const char *chosen = getenv("TMPDIR");
    os_results_of(request)->path = strdup(chosen != NULL && chosen[0] != 0 ? chosen : "/tmp");
    return os_results_of(request)->path != NULL ? 0 : ENOMEM;
}

int os_set_times(os_request *request) {
    struct timespec times[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        const int64_t second = os_operand(request, 2 * i);
        const int64_t nanosecond = os_operand(request, 2 * i + 1);
        times[i].tv_sec = (time_t)second;
        times[i].tv_nsec = nanosecond == OS_TIME_NOW         ? UTIME_NOW
                           : nanosecond == OS_TIME_UNCHANGED ? UTIME_OMIT
                                                             : (long)nanosecond;
        if (times[i].tv_sec != second) {
            return EOVERFLOW;
        }
    }
    return outcome(utimensat(AT_FDCWD, request->path, times, 0));
}

static int truncate_now(void *data) {
    const os_request *request = data;
    const off_t size = (off_t)os_operand(request, 0);
    return outcome(request->path != NULL ? truncate(request->path, size)
                                         : ftruncate((int)request->file, size));
}

/* Growing a file past the process's limit would raise SIGXFSZ. */
int os_truncate(os_request *request) {
    return foster_write_without_signals(truncate_now, request);
}

/* macOS has a signed dev_t of 32 bits. */
static uint64_t device_number(dev_t device) {
    return sizeof device == sizeof(uint32_t) ? (uint32_t)device : (uint64_t)device;
}

int os_status(os_request *request) {
    struct stat facts;
    const int error = outcome(request->path == NULL         ? fstat((int)request->file, &facts)
                              : os_operand(request, 0) != 0 ? stat(request->path, &facts)
                                                            : lstat(request->path, &facts));
    if (error == 0) {
        *os_results_of(request) =
            (os_results){.numbers = {[OS_DEVICE] = device_number(facts.st_dev),
                                     [OS_INODE] = facts.st_ino,
                                     [OS_MODE] = facts.st_mode,
                                     [OS_LINKS] = facts.st_nlink,
                                     [OS_OWNER] = facts.st_uid,
                                     [OS_GROUP] = facts.st_gid,
                                     [OS_SPECIAL_DEVICE] = device_number(facts.st_rdev),
                                     [OS_SIZE] = (uint64_t)facts.st_size,
                                     [OS_BLOCK_SIZE] = (uint64_t)facts.st_blksize,
                                     [OS_BLOCKS] = (uint64_t)facts.st_blocks},
                         .times = {{facts.st_atim.tv_sec, facts.st_atim.tv_nsec},
                                   {facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec},
                                   {facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec}}};
    }
    return error;
}

int os_free_space(os_request *request) {
    struct statvfs facts;
    const int error = outcome(request->path != NULL ? statvfs(request->path, &facts)
                                                    : fstatvfs((int)request->file, &facts));
    if (error == 0) {
        os_results_of(request)->numbers[0] = (uint64_t)facts.f_bavail * facts.f_frsize;
    }
    return error;
}

/* Systems give various errors for what is no terminal. */
int os_is_terminal(os_request *request) {
    const bool is_terminal = isatty((int)request->file) != 0;
    os_results_of(request)->numbers[0] = is_terminal;
    return !is_terminal && errno == EBADF ? EBADF : 0;
}

int os_identify(os_request *request) {
    *os_results_of(request) =
        (os_results){.numbers = {(uint64_t)getpid(), getuid(), getgid(), geteuid(), getegid()}};
    return 0;
}

os_file os_file_of(FILE *standard) {
    return fileno(standard);
}

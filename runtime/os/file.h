/* The system's files. Each call may block, so the runtime makes it outside. */
#ifndef RUNTIME_OS_FILE_H
#define RUNTIME_OS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef intptr_t os_file;

/* How to open a file. The first five are the open/ constants of (srfi 170), whose values a user's
 * image may hold. */
typedef enum {
    OS_APPEND = 1,
    OS_CREATE = 2,
    OS_EXCLUSIVE = 4, /* only with OS_CREATE */
    OS_NOFOLLOW = 8,
    OS_TRUNCATE = 16,
    OS_READ = 32,
    OS_WRITE = 64,
    OS_LIST = 128 /* alone, for os_open_folder */
} os_open_flag;

/* A call's arguments and results. Each call names the fields that it uses. */
typedef struct {
    const char *path; /* UTF-8 */
    os_file file;
    struct os_folder *folder; /* see folder.h */
    unsigned flags, permissions;
    FILE *standard;
    const void *from;
    void *into;
    size_t size, done;
    int timeout_ms;
    bool unbuffered; /* a standard write puts nothing in stdio's buffer, even for a moment */
} os_request;

/* Returns zero, or an errno value. */
typedef int os_call(os_request *request);

/* From `path` to `file`, which no child process inherits. A folder is refused. It does not wait:
 * EAGAIN means that the file cannot be opened yet, as a FIFO that has no reader. It obeys `flags`,
 * and gives a new file `permissions`. */
os_call os_open;

static inline int os_open_input(os_request *opening) {
    opening->flags = OS_READ;
    return os_open(opening);
}

/* For a `file` just opened for input. EAGAIN means that it is a FIFO to which no writer came within
 * `timeout_ms`. Finding that out may read one byte to `into`, which `done` then counts. */
os_call os_await_writer;

/* At most how many more files the process can open, now that it has been given `latest`. */
size_t os_spare_descriptors(os_file latest);

/* Reads up to `size` bytes of `file` to `into`; `done` is zero at the end. EAGAIN means that
 * nothing came within `timeout_ms`. */
os_call os_read;

/* Writes `size` bytes at `from` to `file`, and raises no signal. `done` falls short only on an
 * error. EAGAIN means that the device was full, and has been waited for, up to `timeout_ms`. */
os_call os_write;

/* Moves the position of `file` back by `size` bytes. ESPIPE means that it has no position. */
os_call os_step_back;

os_call os_pause;  /* sleeps for `timeout_ms` */
os_call os_close;  /* `file` */
os_call os_delete; /* `path` */

/* Succeed if `path` names anything, and anything but a folder. */
os_call os_find, os_find_file;

os_file os_standard_input(void);

/* The system's words for an error, in `space` or in static memory. */
const char *os_error_text(int error, char *space, size_t size);

#endif

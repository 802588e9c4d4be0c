/* Makes, changes and examines the things in a file system. Each call may block, so the runtime
 * makes it outside. What has no meaning on a system gives ENOTSUP. */
#ifndef RUNTIME_OS_FILESYSTEM_H
#define RUNTIME_OS_FILESYSTEM_H

#include "runtime/os/file.h"

/* The request's `from` points to these. */
typedef struct {
    const char *new_path;
    int64_t numbers[4];
} os_operands;

/* In the order of a file-info record's fields. */
typedef enum {
    OS_DEVICE,
    OS_INODE,
    OS_MODE,
    OS_LINKS,
    OS_OWNER,
    OS_GROUP,
    OS_SPECIAL_DEVICE,
    OS_SIZE,
    OS_BLOCK_SIZE,
    OS_BLOCKS,
    OS_STATUS_NUMBERS
} os_status_number;

enum { OS_STATUS_TIMES = 3, OS_IDS = 5 };

typedef struct {
    int64_t second, nanosecond;
} os_instant;

/* The request's `into` points to these, which start as zeroes. */
typedef struct {
    char *path; /* malloc'd, or NULL after an error */
    uint64_t numbers[OS_STATUS_NUMBERS];
    os_instant times[OS_STATUS_TIMES]; /* of access, of modification and of a change of status */
} os_results;

static inline const char *os_new_path(const os_request *request) {
    return ((const os_operands *)request->from)->new_path;
}

static inline int64_t os_operand(const os_request *request, size_t index) {
    return ((const os_operands *)request->from)->numbers[index];
}

static inline os_results *os_results_of(const os_request *request) {
    return request->into;
}

/* ---- On `path` ---- */

os_call os_make_folder, os_make_fifo, os_set_mode;     /* the operand is the permissions */
os_call os_make_hard_link, os_make_symlink, os_rename; /* to the new path */
os_call os_delete_folder;
os_call os_set_owner;                  /* the operands are a user and a group; -1 for no change */
os_call os_read_symlink, os_real_path; /* the result is a path */

/* The operands are a second and a nanosecond of access, and then of modification. One of these
 * may stand for a nanosecond. */
enum { OS_TIME_NOW = -1, OS_TIME_UNCHANGED = -2 };
os_call os_set_times;

/* ---- On `path`, or on `file` if that is NULL ---- */

os_call os_truncate;   /* the operand is the size */
os_call os_status;     /* the operand is 1 to follow a link; it gives all the numbers and times */
os_call os_free_space; /* the result is a number of bytes */

/* ---- The rest ---- */

os_call os_is_terminal;                         /* on `file`; the result is a number, 1 or 0 */
os_call os_current_folder, os_temporary_folder; /* the result is a path */

/* The results are OS_IDS numbers: the process, its user and group, and the effective two. */
os_call os_identify;

/* It does not block. */
os_file os_file_of(FILE *standard);

#endif

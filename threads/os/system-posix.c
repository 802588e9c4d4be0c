/* The clock, the scheduler, memory, the environment and standard error, on a POSIX system. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "threads/os/sys.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__ /* where only a program may refer to the variable itself */
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#else
extern char **environ; /* NOLINT(readability-redundant-declaration): only some systems declare it */
#endif

int64_t sys_clock(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void sys_yield(void) {
    sched_yield();
}

static size_t within_limit(size_t size, int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && (uintmax_t)limit.rlim_cur < size
               ? (size_t)limit.rlim_cur
               : size;
}

size_t sys_memory_size(void) {
    const uint64_t quota = sys_memory_quota();
    size_t size = quota < SIZE_MAX / 2 ? (size_t)quota : SIZE_MAX / 2;
    long pages = sysconf(_SC_PHYS_PAGES);
    long page = sysconf(_SC_PAGESIZE);
    if (pages > 0 && page > 0 && (size_t)pages < size / (size_t)page) {
        size = (size_t)pages * (size_t)page;
    }
#ifdef RLIMIT_AS /* OpenBSD has none */
    size = within_limit(size, RLIMIT_AS);
#endif
    return within_limit(size, RLIMIT_DATA);
}

/* Copies the name of the first variable with that prefix. A name too long for `size` is skipped,
 * since no library reads one. */
static bool find_variable(const char *prefix, char *name, size_t size) {
    for (char **entry = environ; entry != NULL && *entry != NULL; entry++) {
        const size_t length = strcspn(*entry, "=");
        if (strncmp(*entry, prefix, strlen(prefix)) == 0 && (*entry)[length] == '=' &&
            length < size) {
            memcpy(name, *entry, length);
            name[length] = '\0';
            return true;
        }
    }
    return false;
}

void sys_unset_if_secure(const char *prefix) {
    char name[128];
    while (foster_threads_is_secure() && find_variable(prefix, name, sizeof name) &&
           unsetenv(name) == 0) {
    }
}

bool sys_has_memory(size_t bytes) {
    void *probe = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

/* On 32-bit x86, bdwgc asks for its heap at the first page. While that page is taken, the system
 * puts the heap with its other mappings. */
void sys_keep_heap_high(void) {
#ifdef __i386__
    enum { FIRST_PAGE = 0x1000 };
    (void)mmap((void *)FIRST_PAGE, FIRST_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
#endif
}

typedef struct {
    const char *text;
    size_t length;
} unwritten;

static int write_all(void *data) {
    for (unwritten *left = data; left->length > 0;) {
        const ssize_t written = write(STDERR_FILENO, left->text, left->length);
        if (written < 0) {
            return errno;
        }
        *left = (unwritten){left->text + written, left->length - (size_t)written};
    }
    return 0;
}

/* There is nowhere else to report a failure. */
void sys_write_error(const char *text, size_t length) {
    foster_write_without_signals(write_all, &(unwritten){text, length});
}

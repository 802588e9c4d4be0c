/* What tests in C ask of the system, where Windows does it in its own way. */
#ifndef TESTS_SUPPORT_SYSTEM_H
#define TESTS_SUPPORT_SYSTEM_H

#include "common/os/sanitizers.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNDER_SANITIZER (UNDER_ASAN || UNDER_TSAN)

/* Code that Windows cannot compile stands under `#if IS_POSIX`, and is named with ON_POSIX. */
#ifdef _WIN32
#define IS_POSIX 0
#define ON_POSIX(function) 0
#define PATH_SEPARATOR ";"
#else
#define IS_POSIX 1
#define ON_POSIX(function) function
#define PATH_SEPARATOR ":"
#endif

/* Whether the test runs under "qemu", or under "wine". */
static inline bool under_emulator(const char *name) {
    const char *emulator = getenv("TEST_EMULATOR");
    return emulator != NULL && strcmp(emulator, name) == 0;
}

#define WHY_GROWTH_IS_UNKNOWN "a sanitizer or qemu keeps memory for each thread that has ended"

/* Where this is true, a claim about the growth of a process that starts many threads is skipped. */
static inline bool keeps_dead_threads(void) {
    return UNDER_SANITIZER || under_emulator("qemu");
}

/* Whether the build tree has this file, which tells what configure chose. */
static inline bool was_built(const char *file) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("FOSTER_BUILD"), file);
    return access(path, F_OK) == 0;
}

/* Runs `scenario` in a new process, and says whether that ended with status zero. On Windows the
 * process runs main again, silently, as far as this call. */
bool succeeds_apart(void (*scenario)(void));

/* Ends this process as a failure after so long, times TEST_SLOWDOWN. It replaces any earlier limit.
 */
void limit_time(unsigned seconds);

/* The process's memory in KiB: now, and at its largest. */
long resident_size(void);
long peak_resident_size(void);

/* A `text` of NULL removes it. */
void set_variable(const char *name, const char *text);

void make_folder(const char *path);

#if IS_POSIX
#include <sys/types.h>

bool exits_cleanly(pid_t child);
#endif

#endif

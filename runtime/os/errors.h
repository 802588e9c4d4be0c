/* A thread's errno, reached through a pointer that was taken on that thread.
 *
 * A compiler takes errno's address for a constant of each function. But a function that calls the
 * host may go on in another thread, if the host moves the fiber that it runs on. */
#ifndef RUNTIME_OS_ERRORS_H
#define RUNTIME_OS_ERRORS_H

#include "common/os/errors.h"

#ifdef _WIN32
/* There errno may belong to a fiber, and its address is asked for at each use. */
#define ERRORS_HAVE_PLACE false

static inline int *os_errors_place(void) {
    return 0;
}

static inline sys_errors os_errors_read(const int *place __attribute__((unused))) {
    return sys_errors_read();
}

static inline void os_errors_write(int *place __attribute__((unused)), sys_errors errors) {
    sys_errors_write(errors);
}
#else
#define ERRORS_HAVE_PLACE true

static inline int *os_errors_place(void) {
    return &errno;
}

static inline sys_errors os_errors_read(const int *place) {
    return (sys_errors){*place};
}

static inline void os_errors_write(int *place, sys_errors errors) {
    *place = errors.number;
}
#endif

#endif

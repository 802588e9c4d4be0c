/* Saves and restores a thread's error codes: errno and, on Windows, the last error as well. */
#ifndef COMMON_OS_ERRORS_H
#define COMMON_OS_ERRORS_H

#include <errno.h>

#ifdef _WIN32
/* <windows.h> would bring a great many names into every file. */
__declspec(dllimport) unsigned long __stdcall GetLastError(void);
__declspec(dllimport) void __stdcall SetLastError(unsigned long);

typedef struct {
    int number;
    unsigned long last;
} sys_errors;

static inline sys_errors sys_errors_read(void) {
    const unsigned long last = GetLastError();
    return (sys_errors){errno, last};
}

static inline void sys_errors_write(sys_errors errors) {
    errno = errors.number;
    SetLastError(errors.last);
}
#else
typedef struct {
    int number;
} sys_errors;

static inline sys_errors sys_errors_read(void) {
    return (sys_errors){errno};
}

static inline void sys_errors_write(sys_errors errors) {
    errno = errors.number;
}
#endif

#endif

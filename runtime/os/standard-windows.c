/* stdout and stderr on Windows, which tells neither that a stream is locked nor that a pipe is
 * full. So here each call locks for itself, and may wait. */
#include "runtime/os/standard.h"

#include "runtime/os/error-windows.h"

#include <stdlib.h>

bool os_try_lock_standard(FILE *standard) {
    (void)standard;
    return true;
}

void os_unlock_standard(FILE *standard) {
    (void)standard;
}

bool os_standards_share_device(void) {
    return false;
}

int os_await_standard(os_request *request) {
    return os_pause(request);
}

/* The C library calls a closed pipe an invalid argument, but keeps the system's own error. */
static int standard_error(void) {
    return _doserrno != 0 ? errno_of(_doserrno) : errno != 0 ? errno : EIO;
}

int os_flush_standard(os_request *request) {
    errno = _doserrno = 0;
    return fflush(request->standard) == 0 ? 0 : standard_error();
}

/* The C library buffers even stderr, unless that is a console. */
int os_write_standard(os_request *request) {
    errno = _doserrno = 0;
    request->done = fwrite(request->from, 1, request->size, request->standard);
    if (request->done != request->size) {
        return standard_error();
    }
    return request->standard == stderr ? os_flush_standard(request) : 0;
}

/* On Windows a failed write raises no signal. */
#include "common/os/errors.h"

#include <foster/threads.h>

#include <windows.h>

int foster_write_without_signals(int (*body)(void *), void *data) {
    const sys_errors host_errors = sys_errors_read();
    const int error = body(data);
    sys_errors_write(host_errors);
    return error;
}

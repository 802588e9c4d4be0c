/* How the library's public functions report a failure. */
#ifndef THREADS_BASE_STATUS_H
#define THREADS_BASE_STATUS_H

#include <foster/threads.h>

/* Records the static text `cause` for foster_threads_last_error, and returns `status`. */
foster_status refuse_with(foster_status status, const char *cause);

#endif

/* How the library's public functions fail, and how they leave their caller as they found it. */
#ifndef THREADS_BASE_STATUS_H
#define THREADS_BASE_STATUS_H

#include "common/os/errors.h"
#include "threads/os/sys.h"

/* Notes the static text `cause` for foster_threads_last_error, and returns `status`. */
foster_status refuse_with(foster_status status, const char *cause);

/* Copies a struct that begins with its size to one of another release. Fields that `from` lacks are
 * zeroed, and the size of `to` stands. */
void sized_copy(void *to, const void *from);

/* Between these two no cancellation acts, and afterwards errno is as before. */
typedef struct {
    sys_errors errors;
    int cancellation;
} saved_host_state;

static inline saved_host_state host_state_save(void) {
    return (saved_host_state){sys_errors_read(), sys_cancellation_defer()};
}

static inline void host_state_restore(saved_host_state saved) {
    sys_cancellation_restore(saved.cancellation);
    sys_errors_write(saved.errors);
}

#endif

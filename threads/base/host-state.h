/* Saves and restores errno and the cancellation state, so that a public function leaves errno alone
 * and is not a cancellation point. */
#ifndef THREADS_BASE_HOST_STATE_H
#define THREADS_BASE_HOST_STATE_H

#include "common/os/errors.h"
#include "threads/os/sys.h"

#include <stdlib.h>

typedef struct {
    sys_errors errors;
    int cancellation;
} saved_host_state;

/* Saves errno, and defers cancellation. */
static inline saved_host_state host_state_save(void) {
    return (saved_host_state){sys_errors_read(), sys_cancellation_defer()};
}

/* Puts errno and the cancellation state back as they were. */
static inline void host_state_restore(saved_host_state saved) {
    sys_cancellation_restore(saved.cancellation);
    sys_errors_write(saved.errors);
}

/* Zeroed memory from calloc, or NULL. It leaves errno alone. */
static inline void *calloc_keeping_errno(size_t size) {
    const sys_errors errors = sys_errors_read();
    void *memory = calloc(1, size);
    sys_errors_write(errors);
    return memory;
}

#endif

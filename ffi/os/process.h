/* A child process, with a pipe for each of its standard streams. Call these outside. */
#ifndef FFI_OS_PROCESS_H
#define FFI_OS_PROCESS_H

#include "runtime/os/file.h"

typedef enum { STREAM_INPUT, STREAM_OUTPUT, STREAM_ERRORS, STREAM_COUNT } os_stream;

enum {
    STATUS_LOST = -1,    /* the host ignores SIGCHLD, or has itself waited for the child */
    STATUS_NOT_RUN = 127 /* how some systems report that there is no such program */
};

typedef struct {
    const char *const *arguments;  /* UTF-8, and then a NULL. The first is sought on the PATH */
    int error;                     /* an errno value, if it could not be started */
    os_file streams[STREAM_COUNT]; /* our ends, which the caller closes */
    intptr_t id;
    bool has_ended;
    int status; /* zero for success */
} os_process;

/* Each takes an os_process. One that has started must be polled until it has ended, or be killed.
 */
void os_start_process(void *process);
void os_poll_process(void *process); /* it waits for about a millisecond */
void os_kill_process(void *process);

#endif

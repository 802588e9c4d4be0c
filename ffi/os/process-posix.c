/* Child processes, through posix_spawn, which runs none of the host's fork handlers. */
#include "ffi/os/process.h"

#include "runtime/os/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void close_all(const int *files, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (files[i] >= 0) {
            close(files[i]);
        }
    }
}

/* A host may have closed its standard streams, so both ends are moved above their numbers. */
static int open_pipe(int *reading, int *writing) {
    int ends[2];
    if (pipe(ends) != 0) {
        return errno;
    }
    *reading = fcntl(ends[0], F_DUPFD_CLOEXEC, STREAM_COUNT);
    *writing = fcntl(ends[1], F_DUPFD_CLOEXEC, STREAM_COUNT);
    close_all(ends, 2);
    return *reading >= 0 && *writing >= 0 ? 0 : EMFILE;
}

/* It is malloc'd, but its strings are the process's own. */
static char **copy_environment(void) {
    size_t count = 0;
    while (os_environment_entry(count) != NULL) {
        count++;
    }
    char **entries = (char **)calloc(count + 1, sizeof(char *));
    for (size_t i = 0; entries != NULL && i < count; i++) {
        entries[i] = (char *)os_environment_entry(i);
    }
    return entries;
}

/* The child gets no blocked or ignored signal of the host's: a compiler waits for its own children.
 */
static int reset_signals(posix_spawnattr_t *attributes) {
    sigset_t none;
    sigset_t usual;
    sigemptyset(&none);
    sigemptyset(&usual);
    sigaddset(&usual, SIGCHLD);
    sigaddset(&usual, SIGPIPE);
    int error = posix_spawnattr_setsigmask(attributes, &none);
    error = error != 0 ? error : posix_spawnattr_setsigdefault(attributes, &usual);
    return error != 0 ? error
                      : posix_spawnattr_setflags(attributes,
                                                 POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

static int spawn_with(os_process *self, const posix_spawn_file_actions_t *actions) {
    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (error != 0) {
        return error;
    }
    char **environment = copy_environment();
    error = environment != NULL ? reset_signals(&attributes) : ENOMEM;
    pid_t id = 0;
    if (error == 0) {
        error = posix_spawnp(&id, self->arguments[0], actions, &attributes,
                             (char *const *)self->arguments, environment);
    }
    self->id = id;
    free((void *)environment);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static int spawn(os_process *self, const int *theirs) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error != 0) {
        return error;
    }
    for (int stream = 0; error == 0 && stream < STREAM_COUNT; stream++) {
        error = posix_spawn_file_actions_adddup2(&actions, theirs[stream], stream);
    }
    error = error != 0 ? error : spawn_with(self, &actions);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

void os_start_process(void *process) {
    os_process *self = process;
    int ours[STREAM_COUNT] = {-1, -1, -1};
    int theirs[STREAM_COUNT] = {-1, -1, -1};
    int error = open_pipe(&theirs[STREAM_INPUT], &ours[STREAM_INPUT]);
    for (int stream = STREAM_OUTPUT; error == 0 && stream < STREAM_COUNT; stream++) {
        error = open_pipe(&ours[stream], &theirs[stream]);
    }
    if (error == 0) {
        error = fcntl(ours[STREAM_INPUT], F_SETFL, O_NONBLOCK) == 0 ? spawn(self, theirs) : errno;
    }
    close_all(theirs, STREAM_COUNT);
    close_all(ours, error != 0 ? STREAM_COUNT : 0);
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        self->streams[stream] = ours[stream];
    }
    self->error = error;
}

static void reap(os_process *self, int options) {
    int status = 0;
    const pid_t found = waitpid((pid_t)self->id, &status, options);
    self->has_ended = found > 0 || (found < 0 && errno != EINTR);
    self->status = found < 0 ? STATUS_LOST : WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

void os_poll_process(void *process) {
    os_process *self = process;
    reap(self, WNOHANG);
    if (!self->has_ended) {
        (void)poll(NULL, 0, 1);
    }
}

/* The number of a child that the host has reaped may be another process's by now. */
void os_kill_process(void *process) {
    os_process *self = process;
    reap(self, WNOHANG);
    if (!self->has_ended) {
        kill((pid_t)self->id, SIGKILL);
    }
    while (!self->has_ended) {
        reap(self, 0);
    }
}

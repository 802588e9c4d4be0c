/* The process-wide memory barrier of Linux 4.14 and later.
 *
 * A seccomp filter may kill a process that calls membarrier, and a filter cannot be read. If the
 * process started under one, as in a container or on Android, the call is first tried in a child. A
 * filter that the host installs later may forbid children too, so under such a filter the barrier
 * is not used. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "threads/os/sys.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool started_filtered;

/* Whether a seccomp filter may be in force. A kernel without seccomp fails with EINVAL. */
static bool is_filtered(void) {
    const int mode = prctl(PR_GET_SECCOMP, 0, 0, 0, 0);
    return mode > 0 || (mode < 0 && errno != EINVAL);
}

__attribute__((constructor)) static void note_first_filter(void) {
    const int saved = errno;
    started_filtered = is_filtered();
    errno = saved;
}

static bool request(int command) {
    return syscall(SYS_membarrier, command, 0, 0) == 0;
}

/* An x86 core notices by itself that instructions which it has fetched were overwritten. Linux has
 * had these two commands since 4.16, and the first fails until the process has registered. */
static void synchronize_cores(void) {
#ifdef __aarch64__
    if (!request(MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE) &&
        request(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE)) {
        request(MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE);
    }
#endif
}

/* Tries membarrier in a child process. The child shares no memory with the host, since otherwise a
 * filter that killed the child could kill the host too. It is cloned with no flags, so it runs no
 * fork handler and sends no SIGCHLD, and the host's own calls of wait do not see it. */
static bool works_in_child(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const long child = syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L);
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
        const bool works = request(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) &&
                           request(MEMBARRIER_CMD_PRIVATE_EXPEDITED);
        synchronize_cores();
        syscall(SYS_exit_group, works ? 0L : 1L);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    int status = -1;
    while (child > 0 && waitpid((pid_t)child, &status, __WALL) < 0 && errno == EINTR) {
    }
    return status == 0;
}

bool sys_memory_barrier_prepare(void) {
    const bool works = (started_filtered ? works_in_child() : !is_filtered()) &&
                       request(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
    if (works) {
        synchronize_cores(); /* registering is slow once there are threads */
    }
    return works;
}

bool sys_memory_barrier(void) {
    return (started_filtered || !is_filtered()) && request(MEMBARRIER_CMD_PRIVATE_EXPEDITED);
}

void sys_synchronize_cores(void) {
#ifdef __aarch64__
    if (started_filtered || !is_filtered()) {
        synchronize_cores();
    }
#endif
}

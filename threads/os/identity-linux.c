/* Thread ids and names on Linux. A name is looked up by id, since a pthread_t dangles once its
 * thread ends. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "threads/os/sys.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { KERNEL_NAME_SIZE = 16 };

uint64_t sys_thread_id(void) {
    return (uint64_t)syscall(SYS_gettid);
}

bool sys_thread_is_gone(uint64_t id) {
    return syscall(SYS_tgkill, getpid(), (pid_t)id, 0) != 0 && errno == ESRCH;
}

static void read_name(uint64_t id, char name[KERNEL_NAME_SIZE]) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/self/task/%" PRIu64 "/comm", id);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        ssize_t length = read(file, name, KERNEL_NAME_SIZE);
        name[length > 0 ? length - 1 : 0] = '\0'; /* over the newline */
        close(file);
    }
}

void sys_thread_name(uint64_t id, char *name, size_t size) {
    char found[KERNEL_NAME_SIZE] = "";
    if (id == sys_thread_id()) {
        prctl(PR_GET_NAME, found);
    } else {
        read_name(id, found);
    }
    (void)snprintf(name, size, "%s", found);
}

void sys_name_this_thread(const char *name) {
    prctl(PR_SET_NAME, name);
}

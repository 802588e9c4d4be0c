/* The process-wide memory barrier of FreeBSD 14.1 and later. */
#include "threads/os/sys.h"

#include <sys/membarrier.h>

bool sys_memory_barrier_prepare(void) {
    return membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

static bool fence_all_threads(void) {
    return membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0;
}

/* A fork's child may have to register again. */
bool sys_memory_barrier(void) {
    return fence_all_threads() || (sys_memory_barrier_prepare() && fence_all_threads());
}

void sys_synchronize_cores(void) {
#ifdef __aarch64__
    if (membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0) == 0) {
        membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0);
    }
#endif
}

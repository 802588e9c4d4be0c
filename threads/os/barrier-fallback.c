/* For a system with no process-wide memory barrier. Each entry then makes a fence of its own. */
#include "threads/os/sys.h"

bool sys_memory_barrier_prepare(void) {
    return false;
}

bool sys_memory_barrier(void) {
    return false;
}

void sys_synchronize_cores(void) {
}

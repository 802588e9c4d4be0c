/* The process-wide memory barrier of Windows. */
#include "threads/os/sys.h"

#include <windows.h>

bool sys_memory_barrier_prepare(void) {
    return true;
}

bool sys_memory_barrier(void) {
    FlushProcessWriteBuffers();
    return true;
}

/* FlushInstructionCache does this too. */
void sys_synchronize_cores(void) {
}

/* For a system with no containers: POSIX can limit the memory of a process, but not of a group of
 * them. */
#include "threads/os/sys.h"

uint64_t sys_memory_quota(void) {
    return UINT64_MAX;
}

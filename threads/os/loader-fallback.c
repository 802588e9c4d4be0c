/* For a system that cannot tell who owns the loader's lock. */
#include "threads/os/sys.h"

void sys_find_loader_lock(void) {
}

bool sys_owns_loader_lock(void) {
    return false;
}

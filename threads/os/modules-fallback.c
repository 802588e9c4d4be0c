/* For a system whose modules cannot be listed. */
#include "threads/os/sys.h"

sys_collector_user sys_collector_other_user(void) {
    return NO_OTHER_USER;
}

bool sys_static_data_can_wait(void) {
    return true;
}

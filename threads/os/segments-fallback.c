/* For a system on which bdwgc is left to find static data. On macOS and Windows it takes no lock of
 * the loader's to collect; musl owns none while it calls back, and the BSDs' lock does not nest. */
#include "threads/os/sys.h"

bool sys_loader_lock_nests(void) {
    return false;
}

bool sys_with_segments(void (*use)(sys_segments *, void *), void *data) {
    (void)use;
    (void)data;
    return false;
}

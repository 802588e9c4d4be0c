/* For a system on which bdwgc is left to find static data. On macOS and Windows, bdwgc collects
 * without taking a lock of the loader's. musl owns no lock while it runs a dl_iterate_phdr
 * callback. On the BSDs the loader's lock is not recursive. */
#include "threads/os/sys.h"

bool sys_loader_lock_nests(void) {
    return false;
}

bool sys_with_segments(void (*use)(sys_segments *, void *), void *data) {
    (void)use;
    (void)data;
    return false;
}

/* Looks for bdwgc among the libraries that the loaded Mach-O images name. */
#include "threads/os/sys.h"

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <string.h>

static const char marker = 0; /* lies in the image that contains this library */

static bool names(const struct mach_header_64 *image, uint32_t kind, const char *part) {
    const char *at = (const char *)(image + 1);
    for (uint32_t i = 0; i < image->ncmds; i++) {
        const struct dylib_command *command = (const void *)at;
        if (command->cmd == kind && strstr(at + command->dylib.name.offset, part) != NULL) {
            return true;
        }
        at += command->cmdsize;
    }
    return false;
}

sys_collector_user sys_collector_other_user(void) {
    sys_collector_user most = NO_OTHER_USER;
    Dl_info own = {0};
    dladdr(&marker, &own);
    for (uint32_t i = 0; i < _dyld_image_count(); i++) {
        const struct mach_header_64 *image = (const void *)_dyld_get_image_header(i);
        if (image != NULL && image != own.dli_fbase && names(image, LC_LOAD_DYLIB, "/libgc.") &&
            !names(image, LC_ID_DYLIB, "/libfoster.")) {
            if (!names(image, LC_LOAD_DYLIB, "/libfoster")) {
                return USER_IS_UNAWARE;
            }
            most = USER_LINKS_LIBRARY;
        }
    }
    return most;
}

/* bdwgc notes an image's data only as the image is loaded. */
bool sys_static_data_can_wait(void) {
    return false;
}

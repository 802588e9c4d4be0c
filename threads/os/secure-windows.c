/* foster_threads_is_secure is always false on Windows, which has nothing like set-user-ID: no
 * program gains privilege from its file while it keeps its caller's environment. */
#include "threads/os/sys.h"

#ifndef _WIN32
#error "other systems have set-user-ID programs"
#endif

int foster_threads_is_secure(void) {
    return 0;
}

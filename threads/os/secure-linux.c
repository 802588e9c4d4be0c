/* foster_threads_is_secure, which says whether the process is privileged. It reads the flag that
 * Linux and the Hurd give to the loader. The flag also covers a file's capabilities and a security
 * module's transitions. */
#include "threads/os/sys.h"

#include <errno.h>
#include <sys/auxv.h>

int foster_threads_is_secure(void) {
    const int saved = errno;
    const bool secure = getauxval(AT_SECURE) != 0;
    errno = saved;
    return secure;
}

/* foster_threads_is_secure, which says whether the process is privileged, on the BSDs, macOS and
 * Solaris. */
#include "threads/os/sys.h"

#include <unistd.h>

#ifdef __HAIKU__
#error "Haiku declares the call too, but it is in libbsd, and says yes of every process"
#endif

int foster_threads_is_secure(void) {
    return issetugid() != 0;
}

/* foster_threads_is_secure, for a system that does not record whether a process began set-user-ID
 * or set-group-ID. The process counts as secure, meaning privileged, if its real and effective ids
 * differ. They are compared when the library is loaded as well as at each call, since the host may
 * make them equal in between. */
#include "threads/os/sys.h"

#include <unistd.h>

static bool began_secure;

static bool ids_differ(void) {
    return getuid() != geteuid() || getgid() != getegid();
}

__attribute__((constructor)) static void note_first_ids(void) {
    began_secure = ids_differ();
}

int foster_threads_is_secure(void) {
    return began_secure || ids_differ();
}

/* Thread ids and names on Solaris 11.3 and illumos. A name is looked up by pthread_t, which dangles
 * once its thread ends, so a thread can read only its own. */
#include "threads/os/sys.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/lwp.h>

enum { NAME_SIZE = 32 };

uint64_t sys_thread_id(void) {
    return (uint64_t)_lwp_self();
}

bool sys_thread_is_gone(uint64_t id) {
    return _lwp_kill((lwpid_t)id, 0) == ESRCH;
}

void sys_thread_name(uint64_t id, char *name, size_t size) {
    if (id != sys_thread_id() || pthread_getname_np(pthread_self(), name, size) != 0) {
        name[0] = '\0';
    }
}

/* A name is refused unless it is short, and all of printable ASCII. */
void sys_name_this_thread(const char *name) {
    char plain[NAME_SIZE] = "";
    for (size_t i = 0; i + 1 < sizeof plain && name[i] != '\0'; i++) {
        plain[i] = name[i] >= ' ' && name[i] <= '~' ? name[i] : '?';
    }
    pthread_setname_np(pthread_self(), plain);
}

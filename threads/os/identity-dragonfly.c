/* Thread ids and names on DragonFly. A name is looked up by pthread_t, which dangles once its
 * thread ends, so a thread can read only its own. */
#include "threads/os/sys.h"

#include <errno.h>
#include <pthread.h>
#include <pthread_np.h>
#include <signal.h>
#include <stdio.h>
#include <sys/lwp.h>
#include <unistd.h>

/* MAXCOMLEN, so that nothing depends on what the kernel does with a longer name. */
enum { NAME_SIZE = 16 };

uint64_t sys_thread_id(void) {
    return (uint64_t)lwp_gettid();
}

bool sys_thread_is_gone(uint64_t id) {
    return lwp_kill(getpid(), (lwpid_t)id, 0) != 0 && errno == ESRCH;
}

void sys_thread_name(uint64_t id, char *name, size_t size) {
    name[0] = '\0';
    if (id == sys_thread_id()) {
        pthread_get_name_np(pthread_self(), name, size);
    }
}

void sys_name_this_thread(const char *name) {
    char cut[NAME_SIZE];
    (void)snprintf(cut, sizeof cut, "%s", name);
    pthread_set_name_np(pthread_self(), cut);
}

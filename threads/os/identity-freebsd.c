/* Thread ids and names on FreeBSD. A name is looked up by pthread_t, which dangles once its thread
 * ends, so a thread can read only its own. */
#include "threads/os/sys.h"

#include <errno.h>
#include <pthread.h>
#include <pthread_np.h>
#include <sys/thr.h>

uint64_t sys_thread_id(void) {
    return (uint64_t)pthread_getthreadid_np();
}

bool sys_thread_is_gone(uint64_t id) {
    return thr_kill((long)id, 0) != 0 && errno == ESRCH;
}

void sys_thread_name(uint64_t id, char *name, size_t size) {
    name[0] = '\0';
    if (id == sys_thread_id()) {
        pthread_get_name_np(pthread_self(), name, size);
    }
}

void sys_name_this_thread(const char *name) {
    pthread_set_name_np(pthread_self(), name);
}

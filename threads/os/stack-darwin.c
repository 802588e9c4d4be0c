/* Stack discovery on macOS, where a stack's address is its high end. */
#include "threads/os/stack.h"

#include <crt_externs.h>
#include <pthread.h>
#include <sys/resource.h>

/* For the process's first stack, some releases wrongly report this size, the default for other
 * threads. */
enum { DEFAULT_THREAD_STACK = 512 << 10 };

bool sys_stack_bounds(foster_stack *out) {
    void *high = pthread_get_stackaddr_np(pthread_self());
    size_t size = pthread_get_stacksize_np(pthread_self());
    *out = stack_below(high, size);

    /* A thread that forked counts as the main one too, but its stack does not contain argv. */
    struct rlimit limit;
    if (size == DEFAULT_THREAD_STACK && stack_contains(*out, (const void *)*_NSGetArgv()) &&
        getrlimit(RLIMIT_STACK, &limit) == 0) {
        *out = stack_below(high, limit.rlim_cur);
    }
    return true;
}

/* The start and end of a POSIX thread: spawning, exit and cancellation. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "threads/os/sys.h"

#include <pthread.h>
#include <unistd.h>

/* In the child of a fork, glibc gives new threads the stacks of the vanished ones. It clears a
 * vanished thread's keys first, unless that thread had begun to run its destructors and had set no
 * key since. */
static pthread_key_t exit_key;
static void (*exit_hook)(void *);

/* Another thread may fork while this one waits in the exit hook. So before the hook runs, exit_key
 * is set to the address of this variable. Having set a key makes glibc clear the exiting thread's
 * keys in the child (see above). */
static char disarmed;

static void run_exit_hook(void *argument) {
    if (argument != &disarmed) {
        pthread_setspecific(exit_key, &disarmed);
        exit_hook(argument);
    }
}

bool sys_exit_hook_install(void (*hook)(void *)) {
    exit_hook = hook;
    return pthread_key_create(&exit_key, run_exit_hook) == 0;
}

/* The key is replaced, since a new key has no values left over. Deleting the old one guarantees
 * that a key is free. */
void sys_exit_hook_after_fork(void) {
    void *const argument = pthread_getspecific(exit_key);
    pthread_key_delete(exit_key);
    pthread_key_create(&exit_key, run_exit_hook);
    pthread_setspecific(exit_key, argument);
}

bool sys_exit_hook_arm(void *argument) {
    return pthread_setspecific(exit_key, argument) == 0;
}

void *sys_exit_hook_argument(void) {
    void *const argument = pthread_getspecific(exit_key);
    return argument != &disarmed ? argument : NULL;
}

#ifdef PTHREAD_CANCEL_DISABLE
int sys_cancellation_defer(void) {
    int state = PTHREAD_CANCEL_ENABLE;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    return state;
}

void sys_cancellation_restore(int state) {
    pthread_setcancelstate(state, &state);
}
#else /* Android cannot cancel a thread */
int sys_cancellation_defer(void) {
    return 0;
}

void sys_cancellation_restore(int state) {
    (void)state;
}
#endif

static void *run_thread(void *argument) {
    sys_start *start = argument;
    start->run(start);
    return NULL;
}

/* Some systems take only whole pages. */
static size_t acceptable_stack_size(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    long least = sysconf(_SC_THREAD_STACK_MIN);
    return least > 0 && size < (size_t)least ? (size_t)least : size + (page - size % page) % page;
}

bool sys_spawn(size_t stack_size, sys_start *start) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_t thread;
    bool started = pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED) == 0 &&
                   pthread_attr_setstacksize(&attributes, acceptable_stack_size(stack_size)) == 0 &&
                   pthread_create(&thread, &attributes, run_thread, start) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

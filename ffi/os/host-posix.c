/* The embedding API's needs, on POSIX systems. */
#include "ffi/os/host.h"

#include <foster/threads.h>

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

const char os_path_separator = ':';

const char *os_trusted_variable(const char *name) {
    return foster_threads_is_secure() ? NULL : getenv(name);
}

static pthread_key_t text_key;
static bool has_text_key;

static void make_text_key(void) {
    has_text_key = pthread_key_create(&text_key, free) == 0;
}

static bool prepare_text_key(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    return pthread_once(&once, make_text_key) == 0 && has_text_key;
}

const char *os_thread_text(void) {
    return prepare_text_key() ? pthread_getspecific(text_key) : NULL;
}

char *os_take_thread_text(void) {
    char *text = prepare_text_key() ? pthread_getspecific(text_key) : NULL;
    return text != NULL && pthread_setspecific(text_key, NULL) == 0 ? text : NULL;
}

void os_keep_thread_text(char *text) {
    if (text != NULL && (!prepare_text_key() || pthread_setspecific(text_key, text) != 0)) {
        free(text);
    }
}

static pthread_mutex_t lifetime_mutex = PTHREAD_MUTEX_INITIALIZER;

#ifndef PTHREAD_CANCEL_DISABLE /* Android cannot cancel a thread */
#define pthread_setcancelstate(state, before) (*(before) = 0)
#endif

static int saved_cancel_state; /* guarded by lifetime_mutex */

static _Atomic pid_t locking_process;

bool os_start_was_torn(void) {
    const pid_t latest = locking_process;
    return latest != 0 && latest != getpid();
}

void os_lifetime_lock(void) {
    int state;
    locking_process = getpid();
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    pthread_mutex_lock(&lifetime_mutex);
    saved_cancel_state = state;
}

void os_lifetime_unlock(void) {
    int state = saved_cancel_state;
    pthread_mutex_unlock(&lifetime_mutex);
    pthread_setcancelstate(state, &state);
}

static void (*fork_handler)(void);

static void in_child(void) {
    lifetime_mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    locking_process = 0;
    fork_handler();
}

bool os_process_is_ending(void) {
    return false;
}

bool os_after_fork(void (*handler)(void)) {
    if (fork_handler == NULL) {
        fork_handler = handler;
        if (pthread_atfork(NULL, NULL, in_child) != 0) {
            fork_handler = NULL;
        }
    }
    return fork_handler != NULL;
}

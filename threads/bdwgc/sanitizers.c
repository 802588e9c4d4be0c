/* Makes a conservative collector work under AddressSanitizer and ThreadSanitizer. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* for SIGSYS */
#endif
#include "threads/bdwgc/sanitizers.h"

#include "common/os/sanitizers.h"
#include "threads/os/bdwgc.h"

#include <signal.h>

#if UNDER_ASAN
/* Instrumented code reads this variable as each function begins. */
extern int __asan_option_detect_stack_use_after_return;

/* The use-after-return check moves locals off the stack, where no scan finds them. Defining
 * __asan_default_options would not turn it off, since the sanitizer's own weak definition may come
 * first. */
__attribute__((constructor)) static void keep_locals_on_stack(void) {
    __asan_option_detect_stack_use_after_return = 0;
}
#endif

#if UNDER_TSAN
#include <pthread.h>

static void *exit_at_once(void *result) {
    pthread_exit(result);
}

/* The first pthread_exit or cancellation loads the unwinder. This function does that in advance.
 * Otherwise, registered threads that exited together would wait for the loader's lock, where
 * ThreadSanitizer lets no signal reach them. If the collector had already stopped that lock's
 * owner, the process would deadlock. */
static void load_unwinder(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, exit_at_once, NULL) == 0) {
        pthread_join(thread, NULL);
    }
}

void sanitizer_prepare_collector(void) {
    load_unwinder();
}
#else
void sanitizer_prepare_collector(void) {
}
#endif

#if (UNDER_ASAN || UNDER_TSAN) && defined(SIGSYS)
/* SIGSYS is the one signal that neither sanitizer holds back. The choice is made as the library
 * loads, so that it holds whoever starts bdwgc. Once bdwgc has started it has no effect. */
__attribute__((constructor)) static void choose_stop_signals(void) {
#if TSAN_SIGNALS_WAITERS
    /* If both were delayed, the sanitizer would run one's handler inside the other's, and lose the
     * thread's signal mask. */
    GC_set_thr_restart_signal(SIGSYS);
#else
    /* No other signal would reach a thread that waits for a lock whose owner is stopped: bdwgc's
     * lock under ThreadSanitizer, or one of AddressSanitizer's within pthread_create. */
    GC_set_suspend_signal(SIGSYS);
#endif
}
#endif

#ifdef __ELF__
__attribute__((weak, visibility("default"))) void __tsan_acquire(void *address);

bool sanitizer_watches_threads(void) {
    return __tsan_acquire != NULL;
}
#else
bool sanitizer_watches_threads(void) {
    return UNDER_TSAN;
}
#endif

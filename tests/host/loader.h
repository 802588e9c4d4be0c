/* What the tests of collections under the loader's lock share. It needs glibc on Linux. */
#ifndef TESTS_HOST_LOADER_H
#define TESTS_HOST_LOADER_H

#include "tests/host/hostile.h"

#include <link.h>

/* With this option, bdwgc scans static data, for which it needs the loader's lock. */
static const foster_options sharing = {.size = sizeof sharing, .share_collector = 1};

static inline int ignore_module(struct dl_phdr_info *module, size_t size, void *data) {
    (void)module;
    (void)size;
    (void)data;
    return 0;
}

/* Takes the loader's lock, and releases it. */
static inline void list_modules(void) {
    dl_iterate_phdr(ignore_module, NULL);
}

static inline void call_routine(void *routine) {
    run_routine(routine);
}

/* Runs `routine` with this thread registered with bdwgc, so that it may call bdwgc itself. */
static inline void call_registered(void (*routine)(void)) {
    REQUIRE(foster_thread_call(call_routine, &routine) == FOSTER_OK);
}

static inline void *register_and_run(void *routine) {
    call_registered(*(void (**)(void))routine);
    return NULL;
}

/* As call_registered, on a new thread, whose stack is gone afterwards and so keeps no object. */
static inline void on_registered_thread(void (*routine)(void)) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, register_and_run, &routine) == 0);
    REQUIRE(pthread_join(thread, NULL) == 0);
}

#endif

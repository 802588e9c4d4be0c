/* bdwgc can stop a registered thread while the library starts another on it. pthread_create takes
 * the C library's locks, so it may have to wait for a thread that is stopped already. */
/* posix: signals, with which bdwgc stops threads */
/* link: libfoster-threads.o -Wl,--wrap=pthread_create */
#include "tests/threads/tiny.h"

#include "threads/os/bdwgc.h"

static _Thread_local bool is_host;
static atomic_int spawns, collections;

int __real_pthread_create(pthread_t *out, const pthread_attr_t *how, void *(*run)(void *),
                          void *data);
int __wrap_pthread_create(pthread_t *out, const pthread_attr_t *how, void *(*run)(void *),
                          void *data);
int __wrap_pthread_create(pthread_t *out, const pthread_attr_t *how, void *(*run)(void *),
                          void *data) {
    if (is_host) {
        await_count(&collections, ++spawns);
    }
    return __real_pthread_create(out, how, run, data);
}

static void collect_within_each_spawn(void) {
    struct GC_stack_base base = {.mem_base = __builtin_frame_address(0)};
    REQUIRE(GC_register_my_thread(&base) == GC_SUCCESS);
    while (!finished) {
        if (collections < spawns) {
            GC_gcollect();
            collections++;
        }
        nap(1);
    }
    GC_unregister_my_thread();
}

static void return_at_once(void *unused) {
    (void)unused;
}

static void stopped_while_spawning(void) {
    GC_INIT();
    GC_allow_register_threads();
    team collector;
    start(&collector, 1, collect_within_each_spawn);
    is_host = true;
    REQUIRE(foster_threads_init(NULL) == FOSTER_OK && spawns >= 1);
    const int in_init = spawns;
    REQUIRE(foster_thread_spawn(NULL, 0, return_at_once, NULL) == FOSTER_OK);
    REQUIRE(collections == in_init + 1);
    finish(&collector);
}

int main(void) {
    claim("a collection may come while init or spawn starts a thread", stopped_while_spawning);
    return tap_done();
}

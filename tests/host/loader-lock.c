/* A callback may come from within dl_iterate_phdr, which holds the loader's lock, though bdwgc
 * scans static data. */
/* posix: dl_iterate_phdr */
/* pkg-config: bdw-gc */
#include "tests/host/hostile.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>

#if defined(__GLIBC__) && defined(__linux__)
#include "tests/host/loader.h"

static long *volatile held;
static void *volatile weak_link;

static int call_back(struct dl_phdr_info *module, size_t size, void *expression) {
    (void)module;
    (void)size;
    nap(2); /* so that a collection is asked for meanwhile */
    works();
    SUCCEEDS(foster_eval(expression, NULL));
    return 1;
}

static void from_within(const char *expression) {
    const uint64_t before = collections();
    dl_iterate_phdr(call_back, (void *)expression);
    REQUIRE(collections() > before);
}

static void need_collections(void) {
    for (int i = 0; i < 5; i++) {
        from_within("(collect-garbage)");
    }
    from_within("(do ((i 0 (+ i 1))) ((= i 40)) (make-bytevector 1000000))");
}

static void use_statics(void) {
    GC_exclude_static_roots((void *)&weak_link, (void *)(&weak_link + 1));
    held = GC_MALLOC(sizeof *held);
    *held = 42;
    weak_link = GC_MALLOC(1000);
    GC_general_register_disappearing_link((void **)&weak_link, weak_link);
}

static void with_static_data(void) {
    start_collecting(&sharing);
    on_registered_thread(use_statics);
    on_threads(2, need_collections);
    need_collections();
    stop_collecting();
    for (int i = 0; i < 10000; i++) {
        *(long *)GC_MALLOC(sizeof(long)) = -1;
    }
    REQUIRE(*held == 42 && weak_link == NULL);
}

static int evaluate(struct dl_phdr_info *module, size_t size, void *expression) {
    (void)module;
    (void)size;
    SUCCEEDS(foster_eval(expression, NULL));
    return 1;
}

static atomic_int explanations;

static void hear_log(const char *line, void *data) {
    (void)data;
    explanations += strstr(line, "put off while a thread keeps the loader's lock") != NULL;
}

static void wait_for_another_thread(void) {
    REQUIRE(foster_set_log_hook(hear_log, NULL) == FOSTER_OK);
    start_foster(&sharing);
    SUCCEEDS(foster_eval("(import (srfi 18))"
                         "(define (work)"
                         "  (do ((i 0 (+ i 1))) ((= i 40)) (make-bytevector 1000000))"
                         "  (collect-garbage))",
                         NULL));
    dl_iterate_phdr(evaluate, "(thread-join! (thread-start! (make-thread work)))");
    REQUIRE(explanations == 1);
    const uint64_t before = collections();
    SUCCEEDS(foster_eval("(collect-garbage)", NULL));
    REQUIRE(collections() > before);
}

static void use_loader_and_foster(void) {
    limit_time(20);
    list_modules();
    works();
}

static void fork_often(void) {
    start_collecting(NULL);
    for (int i = 0; i < 50; i++) {
        REQUIRE(succeeds_apart(use_loader_and_foster));
    }
    stop_collecting();
}

int main(void) {
    const char *no_signal =
        "ThreadSanitizer passes no signal to a thread that waits for the loader";
    claim_unless(UNDER_TSAN, no_signal,
                 "it may allocate and collect; static roots and their exclusions stand",
                 with_static_data);
    claim_unless(UNDER_TSAN, no_signal, "it may wait for a thread that allocates and collects",
                 wait_for_another_thread);
    claim_unless(UNDER_SANITIZER || under_emulator("qemu"), "no fork among threads here",
                 "the child of a fork finds the loader's lock free", fork_often);
    return tap_done();
}
#else
int main(void) {
    tap_skip("callbacks under the loader's lock", "they can collect only with glibc on Linux");
    return tap_done();
}
#endif

/* Deep recursion and many threads take bounded memory. */
#include "tests/api/check.h"

#include <stdatomic.h>

enum { BRIEF = 20000, AT_ONCE = 8, CROWD = 1000, C_STACK_KIB = 256, KIB_PER_MIB = 1024 };

static long (*depth_of)(long);
static long (*make_garbage)(long);
static atomic_int wrong, gathered;
static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;

/* A figure of /proc/self/status in KiB; or -1 if there is none, or it would not be Foster's. */
static long memory(const char *field) {
    const bool shared = UNDER_SANITIZER || getenv("TEST_EMULATOR") != NULL;
    FILE *status = shared ? NULL : fopen("/proc/self/status", "r");
    if (status == NULL) {
        return -1;
    }
    long kib = -1;
    char line[256];
    while (fgets(line, sizeof line, status) != NULL) {
        if (strncmp(line, field, strlen(field)) == 0) {
            kib = strtol(line + strlen(field), NULL, 10);
        }
    }
    fclose(status);
    return kib;
}

static void grew_less_than(const char *field, long before, long limit_mib, const char *claim) {
    const long now = memory(field);
    if (now < 0) {
        tap_skip(claim, "the process's memory is not told, or is partly a sanitizer's or qemu's");
        return;
    }
    tap_ok(now - before < limit_mib * KIB_PER_MIB, "%s", claim);
    tap_note("%s %ld KiB", field, now - before);
}

static void *call_once(void *unused) {
    wrong += make_garbage(100) != 100;
    wrong += foster_eval("(car 0)", NULL) != FOSTER_RAISED;
    return unused;
}

static void run_briefly(int count) {
    for (int done = 0; done < count; done += AT_ONCE) {
        pthread_t threads[AT_ONCE];
        for (int i = 0; i < AT_ONCE; i++) {
            threads[i] = start_thread(call_once, NULL);
        }
        for (int i = 0; i < AT_ONCE; i++) {
            pthread_join(threads[i], NULL);
        }
    }
}

static void brief_threads(void) {
    run_briefly(BRIEF / 5);
    const long resident = memory("VmRSS:");
    const foster_threads_statistics before = statistics();
    run_briefly(BRIEF - BRIEF / 5);
    tap_int(wrong, 0, "20,000 short-lived threads call Scheme");
    tap_ok(statistics().collections > before.collections, "they do not starve the collector");
    tap_ok(statistics().live_threads == before.live_threads, "each is detached as it exits");
    grew_less_than("VmRSS:", resident, 24, "and the process does not grow");
}

static foster_status wait_for_all(const foster_ref *args MAYBE_UNUSED, size_t count MAYBE_UNUSED,
                                  foster_ref *result MAYBE_UNUSED, void *data MAYBE_UNUSED) {
    gathered++;
    pthread_rwlock_rdlock(&gate);
    pthread_rwlock_unlock(&gate);
    return FOSTER_OK;
}

static void *join_crowd(void *callback) {
    (*(foster_fn *)callback)();
    wrong += foster_last_status() != FOSTER_OK;
    return NULL;
}

static void crowd(void) {
    static pthread_t threads[CROWD];
    MUST(foster_define_procedure(FOSTER_GLOBAL, "wait-for-all", 0, 0, wait_for_all, NULL));
    foster_fn waiting = function_of("(lambda () (depth-of 1000) (wait-for-all))", "void(void)");
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, (size_t)C_STACK_KIB * 1024);
    pthread_rwlock_wrlock(&gate);
    for (int i = 0; i < CROWD; i++) {
        if (pthread_create(&threads[i], &small, join_crowd, (void *)&waiting) != 0) {
            tap_bail("cannot start thread %d", i);
        }
    }
    while (gathered + wrong < CROWD) {
        nap();
    }
    grew_less_than("VmSize:", (long)CROWD * C_STACK_KIB, 6000,
                   "1,000 threads inside Scheme fit in 6 GB of addresses beside their C stacks");
    pthread_rwlock_unlock(&gate);
    for (int i = 0; i < CROWD; i++) {
        pthread_join(threads[i], NULL);
    }
    pthread_attr_destroy(&small);
    tap_int(wrong, 0, "and all their calls work");
}

static void *recurse(void *unused) {
    tap_int(depth_of(1000000), 1000000, "a recursion a million deep succeeds");
    tap_ok(depth_of(-1) == 0 && foster_last_status() == FOSTER_STACK_OVERFLOW,
           "a runaway one returns its fallback");
    grew_less_than("VmHWM:", 0, 950, "having stayed under 1 GB");
    tap_int(depth_of(10), 10, "and the thread's next call works");
    return unused;
}

int main(void) {
    MUST(foster_init(NULL));
    MUST(foster_set_failure_hook(ignore_failure, NULL));
    make_garbage =
        (long (*)(long))function_of("(lambda (n) (length (make-list n n)))", "long(long)");
    depth_of = (long (*)(long))function_of(
        "(define (depth-of n) (if (= n 0) 0 (+ 1 (depth-of (- n 1))))) depth-of", "long(long)");
    brief_threads();
    crowd();
    on_new_thread(recurse, NULL);
    return tap_done();
}

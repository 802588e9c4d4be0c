/* A plugin that uses bdwgc is loaded after Foster has started, and nobody has set an option. */
/* posix: dlopen */
#include "tests/host/hostile.h"

#include <dlfcn.h>

static long_function *keep, *churn, *finalize, *drop_interior_pointers;

static long_function *function_in(void *plugin, const char *name) {
    long_function *found = NULL;
    *(void **)&found = dlsym(plugin, name);
    REQUIRE(found != NULL);
    return found;
}

static void *open_fixture(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/host/fixtures/%s.so", getenv("FOSTER_BUILD"), name);
    void *plugin = dlopen(path, RTLD_NOW);
    REQUIRE(plugin != NULL);
    return plugin;
}

static void load_plugin(void) {
    void *plugin = open_fixture("late-user");
    keep = function_in(plugin, "keep");
    churn = function_in(plugin, "churn");
    finalize = function_in(plugin, "finalize");
    drop_interior_pointers = function_in(plugin, "drop_interior_pointers");
}

static atomic_int said_put_off, said_interior, other_lines;

static void hear_line(const char *line, void *data) {
    (void)data;
    (*(strstr(line, "interior pointers off") != NULL ? &said_interior
       : strstr(line, "put off until") != NULL       ? &said_put_off
                                                     : &other_lines))++;
}

static void start_plainly(void) {
    SUCCEEDS(foster_set_log_hook(hear_line, NULL));
    start_foster(NULL);
}

static bool collects(void) {
    const uint64_t before = collections();
    SUCCEEDS(foster_eval("(collect-garbage)", NULL));
    return collections() > before;
}

static void loses_nothing(void) {
    REQUIRE(collects() && collects() && churn(1024) == 0);
    works();
}

/* A plugin that makes the heap grow is noticed at once, and the log says so. How much is free after
 * start-up depends on how much the collector thread has taken for the reserve by then. */
static void make_room_in_heap(void) {
    SUCCEEDS(foster_eval("(do ((i 0 (+ i 1)) (kept '() (cons (make-bytevector 100000) kept)))"
                         "    ((= i 80)))",
                         NULL));
    REQUIRE(collects());
}

static void keeps_statics(void) {
    start_plainly();
    make_room_in_heap();
    load_plugin();
    keep(1000);
    loses_nothing();
    REQUIRE(said_put_off == 0 && other_lines == 0);
}

static void allocates_much(void) {
    start_plainly();
    load_plugin();
    keep(1000);
    REQUIRE(churn(40L * 1024) == 0 && said_put_off == 1);
    twice(1);
    const uint64_t before = collections();
    REQUIRE(churn(100L * 1024) == 0 && collections() > before);
    loses_nothing();
}

static void collects_by_force(void) {
    start_plainly();
    load_plugin();
    keep(1000);
    finalize(10000);
    loses_nothing();
    REQUIRE(finalize(0) > 9000);
}

static void cannot_collect(void) {
    works();
    REQUIRE(!collects());
}

static void can_collect(void) {
    REQUIRE(collects());
}

static void waits_for_first_thread(void) {
    start_plainly();
    load_plugin();
    keep(1000);
    on_threads(1, cannot_collect);
    REQUIRE(said_put_off == 1 && churn(1024) == 0);
    twice(1);
    on_threads(1, can_collect);
    REQUIRE(churn(1024) == 0 && said_put_off == 1);
}

static void started_elsewhere(void) {
    on_threads(1, start_plainly);
    works();
    load_plugin();
    keep(1000);
    loses_nothing();
}

static void use_on_starter(void) {
    start_plainly();
    works();
    load_plugin();
    keep(1000);
    REQUIRE(churn(1024) == 0);
    cannot_collect();
}

static void loaded_by_starter(void) {
    on_threads(1, use_on_starter);
    loses_nothing();
}

static atomic_bool finished;
static atomic_int rounds;

static void make_garbage(void) {
    while (!finished) {
        SUCCEEDS(foster_eval("(make-list 20000)", NULL));
        rounds++;
    }
}

static void one_object_among_refills(void) {
    team workers;
    start_plainly();
    load_plugin();
    start(&workers, 2, make_garbage);
    await_count(&rounds, 4);
    keep(1);
    await_count(&rounds, rounds + 2);
    finished = true;
    join(&workers);
    loses_nothing();
}

static void one_object_many_times(void) {
    for (int i = 0; i < 10; i++) {
        REQUIRE(succeeds_apart(one_object_among_refills));
    }
}

static void in_forked_child(void) {
    load_plugin();
    keep(1000);
    loses_nothing();
}

static void after_a_fork(void) {
    start_plainly();
    REQUIRE(succeeds_apart(in_forked_child));
}

static void closed_while_collecting(void) {
    start_collecting(NULL);
    for (const uint64_t goal = collections() + 100; collections() < goal;) {
        void *plugin = open_fixture("late-user");
        function_in(plugin, "keep")(10);
        twice(1);
        REQUIRE(dlclose(plugin) == 0);
    }
    stop_collecting();
}

static void use_bdwgc_every_way(void) {
    SUCCEEDS(foster_eval("(let ((kept (make-vector 3000)))"
                         "  (do ((i 0 (+ i 1))) ((= i 30000))"
                         "    (let ((made (make-vector (remainder (* i 7) 400))))"
                         "      (add-finalizer! (list i) values)"
                         "      (make-string (remainder i 700))"
                         "      (vector-set! kept (remainder (* i 13) 3000)"
                         "                   (cons made (make-weak-reference made))))))",
                         NULL));
}

static void alone_stays_alone(void) {
    SUCCEEDS(foster_set_log_hook(hear_line, NULL));
    start_collecting(NULL);
    on_threads(2, use_bdwgc_every_way);
    stop_collecting();
    REQUIRE(function_in(open_fixture("late-user"), "scans_static_data")(0) == 0 &&
            said_put_off == 0);
}

static void interior_pointers_later(void) {
    start_plainly();
    load_plugin();
    drop_interior_pointers(0);
    REQUIRE(!collects() && said_interior == 1);
    works();
}

static void interior_pointers_during_allocation(void) {
    start_plainly();
    REQUIRE(function_in(open_fixture("late-user"), "drop_while_allocating")(32));
    REQUIRE(!collects() && said_interior == 1);
    works();
}

static void interior_pointers_earlier(void) {
    load_plugin();
    drop_interior_pointers(0);
    REQUIRE(foster_init(NULL) == FOSTER_CONFLICT);
    REQUIRE(strstr(foster_last_message(), "interior pointers") != NULL);
}

/* It is loaded before the thread library starts, and starts bdwgc afterwards. */
static void unaware_library(void) {
    void *library = open_fixture("unaware");
    REQUIRE(foster_threads_init(NULL) == FOSTER_OK);
    REQUIRE(function_in(library, "start_and_collect")(42) == 42);
}

int main(void) {
    if (!was_built("tests/host/fixtures/late-user.so") || !was_built(".libs/libfoster.so")) {
        tap_skip("a plugin uses bdwgc", "it needs shared libraries");
        return tap_done();
    }
    claim("Foster takes none of its own allocation for another user's", alone_stays_alone);
    claim("what a plugin's static data holds is kept", keeps_statics);
    claim("it may allocate much: collection is put off, and the log says so", allocates_much);
    claim("it may force collections, and its finalizers run", collects_by_force);
    claim("collection resumes once the first thread has called Foster", waits_for_first_thread);
    claim("Foster may have been started by a thread that has gone", started_elsewhere);
    claim("the plugin may run on the thread that started Foster", loaded_by_starter);
    claim("one object is noticed while other threads refill", one_object_many_times);
    claim_unless(UNDER_SANITIZER || under_emulator("qemu"),
                 "the child starts a thread, which sanitizers and qemu forbid",
                 "the plugin may be loaded in the child of a fork", after_a_fork);
    claim_unless(UNDER_TSAN, "ThreadSanitizer passes no signal to a thread that waits in dlopen",
                 "it may be closed during a collection", closed_while_collecting);
    claim("if it turns interior pointers off, the log says so and nothing is freed",
          interior_pointers_later);
    claim("it may do so while another thread is inside bdwgc", interior_pointers_during_allocation);
    claim("if it did so first, foster_init says so", interior_pointers_earlier);
    claim("a library that knows nothing of Foster finds its thread registered", unaware_library);
    return tap_done();
}

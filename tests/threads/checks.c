/* The stress and verify modes, as another runtime uses them. */
#include "tests/threads/tiny.h"

static _Thread_local uint64_t language_trace;
static _Thread_local unsigned frames_asked_for;
static bool forgets_root;

static uint64_t hash_trace(foster_thread *thread, unsigned frames) {
    (void)thread;
    frames_asked_for = frames;
    return language_trace;
}

static void push_thread(foster_thread *thread) {
    if (!forgets_root) {
        tiny_push_thread(thread);
    }
}

/* As the dynamic linker does when it saves registers. These must not keep a lost root's object. */
__attribute__((noinline)) static void leave_copies_on_stack(char *root) {
    char *volatile copies[2 * KIB / sizeof root];
    for (size_t i = 0; i < COUNT(copies); i++) {
        copies[i] = root;
    }
}

static size_t verify_thread(foster_thread *thread) {
    char *root = *root_of(thread);
    leave_copies_on_stack(root);
    if (root == NULL || foster_verify_object(untag(root)) >= sizeof(pair)) {
        return 0;
    }
    foster_verify_log("the root is no pair");
    return 1;
}

static void start_checked(unsigned frames, foster_verify_mode mode) {
    static foster_embedder checked;
    checked = tiny;
    checked.push_thread_roots = push_thread;
    checked.hash_trace = hash_trace;
    checked.verify_thread_roots = verify_thread;
    foster_threads_options options = {.size = sizeof options, .private_collector = 1};
    REQUIRE(foster_threads_init(&options) == FOSTER_OK);
    REQUIRE(foster_threads_embed(&checked) == FOSTER_OK);
    REQUIRE(foster_threads_set_stress(frames) == FOSTER_OK);
    REQUIRE(foster_threads_set_verify(mode) == FOSTER_OK);
}

static bool has_counted(uint64_t unique, uint64_t repeated) {
    foster_threads_statistics now = statistics();
    return now.unique_traces == unique && now.repeated_traces == repeated;
}

/* The compiler must neither unroll their loops nor make tail calls. */
static volatile int turns = 100;
static _Thread_local volatile int returns;

__attribute__((noinline)) static void allocate_here(foster_thread *thread) {
    REQUIRE(cons(thread, 1, NULL) != NULL);
    returns++;
}

__attribute__((noinline)) static void allocate_often(foster_thread *thread) {
    for (int i = 0; i < turns; i++) {
        allocate_here(thread);
    }
}

/* Both paths are as deep, and end in the same function. */
static void allocate_by_two_paths(foster_thread *thread) {
    for (int i = 0; i < turns; i++) {
        allocate_here(thread);
        allocate_here(thread);
    }
}

static void same_trace_collects_once(void) {
    start_checked(2, FOSTER_VERIFY_OFF);
    uint64_t before = statistics().collections;
    call(allocate_often);
    REQUIRE(has_counted(1, 99) && statistics().collections == before + 1);
}

static void callers_count(void) {
    start_checked(3, FOSTER_VERIFY_OFF);
    call(allocate_by_two_paths);
    REQUIRE(has_counted(2, 198));
}

static void callers_are_bounded(void) {
    start_checked(1, FOSTER_VERIFY_OFF);
    call(allocate_by_two_paths);
    REQUIRE(has_counted(1, 199));
}

static void allocate_from_five_places(foster_thread *thread) {
    for (int i = 0; i < turns; i++) {
        language_trace = (uint64_t)i % 5;
        allocate_here(thread);
    }
}

static void language_frames_count(void) {
    start_checked(2, FOSTER_VERIFY_OFF);
    call(allocate_from_five_places);
    REQUIRE(has_counted(5, 95) && frames_asked_for == 2);
}

static void call_allocate_often(void) {
    call(allocate_often);
}

static void threads_share_traces(void) {
    start_checked(2, FOSTER_VERIFY_OFF);
    on_threads(1, call_allocate_often);
    on_threads(4, call_allocate_often);
    REQUIRE(has_counted(1, 499));
}

static void allocate_inhibited(foster_thread *thread) {
    foster_thread_inhibit(thread);
    allocate_often(thread);
    foster_thread_uninhibit(thread);
}

static void inhibit_leaves_trace_new(void) {
    start_checked(2, FOSTER_VERIFY_OFF);
    call(allocate_inhibited);
    REQUIRE(has_counted(0, 0));
    call(allocate_often);
    REQUIRE(has_counted(1, 99));
    REQUIRE(foster_threads_set_stress(0) == FOSTER_OK);
    call(allocate_by_two_paths);
    REQUIRE(has_counted(1, 99));
}

static void work_a_while(void) {
    for (int i = 0; i < 2000; i++) {
        call(work);
    }
}

static void sound_runtime_passes(void) {
    team collector;
    start_checked(4, FOSTER_VERIFY_TRAP);
    start(&collector, 1, keep_collecting);
    on_threads(3, work_a_while);
    REQUIRE(foster_threads_set_stress(0) == FOSTER_OK);
    on_threads(3, work_a_while);
    await_collections(3);
    finish(&collector);
    REQUIRE(statistics().verified_collections > 1 && statistics().bad_roots == 0);
}

/* The root is the last of many, so that no stray word of a C frame is likely to refer to it. */
static void set_root(foster_thread *thread) {
    char *list = make_list(thread, 0, 50);
    *root_of(thread) = cons(thread, 0, list);
}

static atomic_int stage;

static void set_root_and_idle(void) {
    call(set_root);
    stage = 1;
    await_count(&stage, 2);
}

static void allocate_bytes_twice(foster_thread *thread) {
    REQUIRE(foster_allocate_pointer_free(thread, 100) != NULL);
    REQUIRE(foster_allocate_pointer_free(thread, 200) != NULL);
}

/* Nothing asks for a collection, and far too little is allocated to need one. */
static void lose_a_root(foster_verify_mode mode) {
    team idler;
    start_checked(2, mode);
    capture_log();
    forgets_root = true;
    start(&idler, 1, set_root_and_idle);
    await_count(&stage, 1);
    call(allocate_bytes_twice);
    stage = 2;
    join(&idler);
}

static void missing_root_is_found(void) {
    lose_a_root(FOSTER_VERIFY_LOG);
    REQUIRE(statistics().bad_roots == 2);
    REQUIRE(strstr(log_text, "verify: a bad root on thread ") == log_text);
    REQUIRE(strstr(log_text, "\nverify:   the root is no pair\n") != NULL);
}

#if IS_POSIX
#include <sys/resource.h>
#include <sys/wait.h>

static void missing_root_traps(void) {
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        REQUIRE(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0);
        signal(SIGILL, SIG_DFL);
        signal(SIGTRAP, SIG_DFL);
        lose_a_root(FOSTER_VERIFY_TRAP);
        _exit(0);
    }
    REQUIRE(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    REQUIRE(WTERMSIG(status) == SIGILL || WTERMSIG(status) == SIGTRAP ||
            WTERMSIG(status) == SIGFPE);
}
#endif

/* Memory from malloc is never scanned. Volatile, or the compiler would make it static data. */
static void **volatile hidden;

static void hide_a_pair(foster_thread *thread) {
    set_root(thread);
    *hidden = *root_of(thread);
    *root_of(thread) = NULL;
}

static void call_hide_a_pair(void) {
    call(hide_a_pair);
}

/* The pairs that it makes would take the place of the one that was freed. */
static void use_the_hidden_pair(foster_thread *thread) {
    collect(thread);
    char *list = make_list(thread, 0, 2000);
    *root_of(thread) = *hidden;
    REQUIRE(statistics().bad_roots == 0);
    collect(thread);
    REQUIRE(statistics().bad_roots == 1 && is_list(list, 0, 2000));
}

static void freed_object_is_not_reused(void) {
    hidden = malloc(sizeof *hidden);
    start_checked(0, FOSTER_VERIFY_LOG);
    capture_log();
    call(collect);
    on_threads(1, call_hide_a_pair);
    call(use_the_hidden_pair);
}

static void point_past_the_object(foster_thread *thread) {
    collect(thread);
    char *made = cons(thread, 0, NULL);
    *root_of(thread) = made + sizeof(void *);
    collect(thread);
    REQUIRE(statistics().bad_roots == 1);
    *root_of(thread) = NULL;
    made = cons(thread, 0, NULL);
    *root_of(thread) = (char *)thread->scanned[1] + TAG;
    collect(thread);
    REQUIRE(statistics().bad_roots == 2);
    *root_of(thread) = made;
    collect(thread);
    REQUIRE(statistics().bad_roots == 2);
}

static void only_objects_pass(void) {
    start_checked(0, FOSTER_VERIFY_LOG);
    capture_log();
    call(point_past_the_object);
}

static void bad_settings(void) {
    REQUIRE(foster_threads_set_stress(1) == FOSTER_NOT_RUNNING);
    REQUIRE(foster_threads_set_verify(FOSTER_VERIFY_LOG) == FOSTER_NOT_RUNNING);
    start_tiny(0);
    REQUIRE(foster_threads_set_stress(FOSTER_STRESS_MOST_FRAMES + 1) == FOSTER_INVALID_ARGUMENT);
    REQUIRE(foster_threads_set_verify((foster_verify_mode)3) == FOSTER_INVALID_ARGUMENT);
    REQUIRE(foster_threads_set_stress(FOSTER_STRESS_MOST_FRAMES) == FOSTER_OK);
    REQUIRE(foster_threads_set_verify(FOSTER_VERIFY_TRAP) == FOSTER_OK);
    call(work);
    REQUIRE(statistics().unique_traces > 0 && statistics().verified_collections == 0);
}

int main(void) {
    claim("under stress, a backtrace collects the first time only", same_trace_collects_once);
    claim_unless(was_built("threads/os/calls-fallback.o"), "this compiler has no unwinder",
                 "another C caller makes it new", callers_count);
    claim("but not one beyond the bound", callers_are_bounded);
    claim("the runtime's own frames make it new", language_frames_count);
    claim("threads share what has been seen", threads_share_traces);
    claim("a backtrace stays new under GC-inhibit, and stress can end", inhibit_leaves_trace_new);
    claim("a sound runtime passes both modes on many threads", sound_runtime_passes);
    claim("stress with verify finds a missing root, and names its thread", missing_root_is_found);
    claim_unless(!IS_POSIX, "Windows has no fork", "and traps there if it is asked to",
                 ON_POSIX(missing_root_traps));
    claim("a pointer that no root kept is found when one does", freed_object_is_not_reused);
    claim("the inside of an object is no object, nor is a batch's next", only_objects_pass);
    claim("bad settings are refused, and a runtime needs neither hook", bad_settings);
    return tap_done();
}

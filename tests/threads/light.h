/* The tiny runtime with a barrier, so that its light code runs while bdwgc marks. Include it first.
 */
#ifndef TESTS_THREADS_LIGHT_H
#define TESTS_THREADS_LIGHT_H

#include "tests/threads/tiny.h"

static foster_barrier barrier;

/* Set by a test that plays a faulty runtime. */
static bool omits_barrier;

static inline void log_old(const void *old) {
    if (!omits_barrier) {
        foster_barrier_log(&barrier, old);
    }
}

/* Overwrites a word of a heap object. */
static inline void store(char **word, char *fresh) {
    log_old(*word);
    *word = fresh;
}

static inline char **make_vector(foster_thread *thread, size_t length) {
    char **vector = (char **)foster_allocate(thread, length * sizeof *vector);
    REQUIRE(vector != NULL);
    return vector;
}

static char *second_root;
static atomic_int root_pushes;

static inline void push_both_roots(void) {
    root_pushes++;
    tiny_push_global();
    foster_push_roots(&second_root, &second_root + 1);
}

static inline size_t verify_root(foster_thread *thread) {
    char *root = *root_of(thread);
    return root != NULL && foster_verify_object(untag(root)) == 0;
}

static inline void do_nothing(foster_thread *thread) {
    (void)thread;
}

/* Whether start_light makes the library share bdwgc with the host. A concurrent collection then
 * stops the threads at an earlier point. */
static bool shares_bdwgc;

/* Also adopts the caller, which would otherwise wait for a collection at its first call. */
static inline void start_light(size_t max_heap_size) {
    static foster_embedder light;
    light = tiny;
    light.push_global_roots = push_both_roots;
    light.verify_thread_roots = verify_root;
    light.barrier = &barrier;
    foster_threads_options options = {
        .size = sizeof options, .max_heap_size = max_heap_size, .private_collector = 1};
    REQUIRE(foster_threads_init(&options) == FOSTER_OK);
    REQUIRE(foster_threads_embed(&light) == FOSTER_OK);
    if (shares_bdwgc) {
        REQUIRE(foster_thread_attach() == FOSTER_OK && foster_thread_detach() == FOSTER_OK);
    }
    call(do_nothing);
}

static inline void claim_alone_and_shared(const char *text, void (*scenario)(void)) {
    shares_bdwgc = false;
    claim(text, scenario);
    shares_bdwgc = true;
    tap_ok(succeeds_apart(scenario), "%s (sharing bdwgc)", text);
    shares_bdwgc = false;
}

/* What a light callback does. */
__attribute__((noinline, unused)) static void call_light(tiny_code *volatile code) {
    foster_thread *thread = NULL;
    REQUIRE(foster_thread_adopt(&thread) == FOSTER_OK);
    foster_thread_enter_as(thread, __builtin_frame_address(0), true);
    code(thread);
    foster_thread_leave(thread);
}

static tiny_code *code_for_new_thread;

static inline void call_given_code(void) {
    call(code_for_new_thread);
}

/* The thread ends, so that few stale pointers keep the objects that it has made. A conservative
 * collector may still keep some. */
static inline void call_on_new_thread(tiny_code *code) {
    code_for_new_thread = code;
    on_threads(1, call_given_code);
}

static inline void make_garbage(foster_thread *thread) {
    make_list(thread, 0, 100000);
}

static inline void make_garbage_on_new_thread(void *data) {
    (void)data;
    call_on_new_thread(make_garbage);
}

/* Another thread does the work. If the caller allocated that much, it would get no share of the
 * reserve in the next collection. */
static inline void overwrite_freed_pairs(foster_thread *thread) {
    foster_thread_outside(thread, make_garbage_on_new_thread, NULL);
}

static inline void keep_working_lightly(void) {
    while (!finished) {
        call_light(work);
    }
}

#endif

/* A runtime that declares no barrier is stopped for the whole of each collection. That includes one
 * which was compiled with the first release's headers, whose inline code this file repeats. */
#include "tests/threads/tiny.h"

typedef struct {
    size_t size;
    foster_status (*create_thread)(foster_thread *thread);
    void (*destroy_thread)(foster_thread *thread);
    void (*push_thread_roots)(foster_thread *thread);
    void (*push_global_roots)(void);
    void (*after_fork)(void);
    uint64_t (*hash_trace)(foster_thread *thread, unsigned frames);
    size_t (*verify_thread_roots)(foster_thread *thread);
    uint32_t request_after_fetch;
} released_embedder;

static void released_enter(foster_thread *thread, const void *span_base) {
    atomic_store_explicit(&thread->managed, 1, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    if (atomic_load_explicit(&thread->request, memory_order_acquire) != 0) {
        foster_thread_enter_slowly(thread);
    }
    thread->span_base = span_base;
}

static bool released_requested(const foster_thread *thread) {
    return atomic_load_explicit(&thread->request, memory_order_relaxed) > 1;
}

/* ---- Both runtimes ---- */

static void require_no_light_request(const foster_thread *thread) {
    REQUIRE((atomic_load(&thread->request) & FOSTER_REQUEST_ONLY_LIGHT) == 0);
}

static _Atomic uint32_t collections_begun;

static void push_and_count(void) {
    collections_begun = foster_collections_ended(0, 0) + 1;
    tiny_push_global();
}

static void push_and_check_thread(foster_thread *thread) {
    require_no_light_request(thread);
    tiny_push_thread(thread);
}

/* Reverses the list in the thread's root twice, with no barrier. */
static void reverse_and_poll(foster_thread *thread) {
    enum { LENGTH = 1000 };
    char **root = root_of(thread);
    *root = *root != NULL ? *root : make_list(thread, 0, LENGTH);
    for (int pass = 0; pass < 2; pass++) {
        char *reversed = NULL;
        for (char *list = *root, *rest = NULL; list != NULL; list = rest) {
            rest = untag(list)->rest;
            untag(list)->rest = reversed;
            reversed = list;
            if (released_requested(thread)) {
                foster_thread_safepoint(thread);
            }
            require_no_light_request(thread);
            REQUIRE(collections_begun == foster_collections_ended(0, 0));
        }
        *root = reversed;
    }
    make_list(thread, 1, LENGTH);
    REQUIRE(is_list(*root, 0, LENGTH));
}

static void (*enter)(foster_thread *thread, const void *span_base);
static atomic_int calls;

__attribute__((noinline)) static void keep_calling(void) {
    tiny_code *volatile code = reverse_and_poll;
    foster_thread *thread = NULL;
    REQUIRE(foster_thread_adopt(&thread) == FOSTER_OK);
    for (; !finished; calls++) {
        enter(thread, __builtin_frame_address(0));
        code(thread);
        foster_thread_leave(thread);
    }
}

static void run_under_collections(const foster_embedder *embedder) {
    team callers;
    REQUIRE(foster_threads_init(NULL) == FOSTER_OK && foster_threads_embed(embedder) == FOSTER_OK);
    start(&callers, 2, keep_calling);
    for (int i = 0; i < 20; i++) {
        await_count(&calls, calls + 1);
        call(collect);
    }
    finish(&callers);
}

/* The bytes after the shorter struct are not zero, so the library must not take them for fields. */
static void released_runtime(void) {
    static union {
        released_embedder released;
        foster_embedder current;
    } given;
    memset(&given, 0xff, sizeof given);
    memset(&given, 0, sizeof given.released);
    given.released.size = sizeof given.released;
    given.released.create_thread = tiny_create;
    given.released.destroy_thread = tiny_destroy;
    given.released.push_thread_roots = push_and_check_thread;
    given.released.push_global_roots = push_and_count;
    enter = released_enter;
    run_under_collections(&given.current);
}

static void enter_as_light(foster_thread *thread, const void *span_base) {
    foster_thread_enter_as(thread, span_base, true);
}

static void light_without_barrier(void) {
    static foster_embedder embedder;
    embedder = tiny;
    embedder.push_thread_roots = push_and_check_thread;
    embedder.push_global_roots = push_and_count;
    enter = enter_as_light;
    run_under_collections(&embedder);
}

int main(void) {
    claim("a runtime built with the first release's headers never runs during a collection",
          released_runtime);
    claim("nor does code that says it is light, if its runtime has no barrier",
          light_without_barrier);
    return tap_done();
}

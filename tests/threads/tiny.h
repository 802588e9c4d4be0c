/* The smallest runtime that can embed the library: it has tagged pairs, a root for each thread and
 * one for all. Include it first. */
#ifndef TESTS_THREADS_TINY_H
#define TESTS_THREADS_TINY_H

#include "tests/threads/scenario.h"

/* A pointer to a pair is tagged, so only interior pointers keep one alive. */
enum { TAG = 3 };
typedef struct {
    uintptr_t number;
    char *rest;
} pair;

typedef struct {
    char *root;
} tiny_thread;

static char *global_root;
static atomic_int created, destroyed, forks;
static foster_status (*while_creating)(foster_thread *);

static inline pair *untag(char *list) {
    return (pair *)(void *)(list - TAG);
}

static inline char *cons(foster_thread *thread, uintptr_t number, char *rest) {
    pair *p = foster_allocate(thread, sizeof *p);
    if (p == NULL) {
        return NULL;
    }
    REQUIRE(p->number == 0 && p->rest == NULL);
    p->number = number;
    p->rest = rest;
    return (char *)p + TAG;
}

static inline char *make_list(foster_thread *thread, uintptr_t seed, size_t length) {
    char *list = NULL;
    while (length > 0) {
        list = cons(thread, seed + --length, list);
        REQUIRE(list != NULL);
    }
    return list;
}

static inline bool is_list(char *list, uintptr_t seed, size_t length) {
    for (size_t i = 0; i < length; i++, list = untag(list)->rest) {
        if (list == NULL || untag(list)->number != seed + i) {
            return false;
        }
    }
    return list == NULL;
}

static inline void poll_once(foster_thread *thread) {
    if (foster_thread_requested(thread)) {
        foster_thread_safepoint(thread);
    }
}

static inline char **root_of(foster_thread *thread) {
    return &((tiny_thread *)thread->object)->root;
}

static inline foster_status tiny_create(foster_thread *thread) {
    foster_status status = while_creating != NULL ? while_creating(thread) : FOSTER_OK;
    if (status == FOSTER_OK) {
        thread->object = calloc(1, sizeof(tiny_thread));
        status = thread->object != NULL ? FOSTER_OK : FOSTER_OUT_OF_MEMORY;
    }
    created += status == FOSTER_OK;
    return status;
}

static inline void tiny_destroy(foster_thread *thread) {
    free(thread->object);
    destroyed++;
}

static inline void tiny_push_thread(foster_thread *thread) {
    foster_push_roots(root_of(thread), root_of(thread) + 1);
}

static inline void tiny_push_global(void) {
    foster_push_roots(&global_root, &global_root + 1);
}

static inline void tiny_after_fork(void) {
    forks++;
}

static const foster_embedder tiny = {.size = sizeof tiny,
                                     .create_thread = tiny_create,
                                     .destroy_thread = tiny_destroy,
                                     .push_thread_roots = tiny_push_thread,
                                     .push_global_roots = tiny_push_global,
                                     .after_fork = tiny_after_fork};

static inline void start_tiny(size_t max_heap_size) {
    foster_threads_options options = {
        .size = sizeof options, .max_heap_size = max_heap_size, .private_collector = 1};
    REQUIRE(foster_threads_init(&options) == FOSTER_OK);
    REQUIRE(foster_threads_embed(&tiny) == FOSTER_OK);
}

typedef void tiny_code(foster_thread *);

/* What a callback does. */
__attribute__((noinline, unused)) static foster_status try_call(tiny_code *volatile code) {
    foster_thread *thread = NULL;
    foster_status status = foster_thread_adopt(&thread);
    if (status == FOSTER_OK) {
        foster_thread_enter(thread, __builtin_frame_address(0));
        code(thread);
        foster_thread_leave(thread);
    }
    return status;
}

static inline void call(tiny_code *code) {
    REQUIRE(try_call(code) == FOSTER_OK);
}

static inline foster_threads_statistics statistics(void) {
    foster_threads_statistics now = {.size = sizeof now};
    REQUIRE(foster_threads_get_statistics(&now) == FOSTER_OK);
    return now;
}

static inline void collect(foster_thread *thread) {
    REQUIRE(foster_thread_collect(thread));
}

/* Collects, and then overwrites the pairs that were freed. */
static inline void collect_and_reuse(foster_thread *thread) {
    collect(thread);
    for (int i = 0; i < 200; i++) {
        make_list(thread, 0, 500);
    }
}

/* Checks one list that only this thread's root has kept since the last call, and one that only this
 * frame keeps across a poll. No two calls make the same numbers. */
static inline void work(foster_thread *thread) {
    static _Thread_local uintptr_t seed;
    char **root = root_of(thread);
    REQUIRE(*root == NULL || is_list(*root, seed, 4));
    seed = (seed == 0 ? (uintptr_t)thread * 4099 : seed) + 16;
    char *local = make_list(thread, seed + 8, 6);
    poll_once(thread);
    *root = make_list(thread, seed, 4);
    REQUIRE(is_list(local, seed + 8, 6));
}

static inline void work_and_collect(foster_thread *thread) {
    char *local = make_list(thread, 77, 100);
    work(thread);
    collect_and_reuse(thread);
    work(thread);
    REQUIRE(is_list(local, 77, 100));
}

static inline void call_once(void) {
    call(work);
}

/* Threads in the background, which go on until `finished` is set. */
static atomic_bool finished;

static inline void keep_collecting(void) {
    while (!finished) {
        call(collect);
    }
}

static inline void keep_working(void) {
    while (!finished) {
        call(work);
    }
}

static inline void finish(const team *t) {
    finished = true;
    join(t);
}

static inline void await_collections(uint64_t count) {
    for (uint64_t goal = statistics().collections + count; statistics().collections < goal;) {
        nap(1);
    }
}

static inline void under_collection(size_t threads, void (*routine)(void)) {
    team collector;
    start_tiny(0);
    start(&collector, 1, keep_collecting);
    await_collections(1);
    on_threads(threads, routine);
    finish(&collector);
}

/* Every line of the log so far. Read it only after `logged` has risen. */
static char log_text[4096];
static atomic_int logged;

static inline void keep_line(const char *line, void *data) {
    size_t used = strlen(data);
    snprintf((char *)data + used, sizeof log_text - used, "%s\n", line);
    logged++;
}

static inline void capture_log(void) {
    REQUIRE(foster_set_log_hook(keep_line, log_text) == FOSTER_OK);
}

#endif

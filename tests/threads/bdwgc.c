/* A host that uses bdwgc itself: through the library, before it, or after it. */
#include "tests/threads/tiny.h"

#include "threads/os/bdwgc.h"

#if IS_POSIX
#include <dlfcn.h>
#endif

enum { LENGTH = 1000 };

static char *host_list(uintptr_t seed) {
    char *list = NULL;
    for (size_t i = LENGTH; i > 0; i--) {
        pair *p = GC_MALLOC(sizeof *p);
        p->number = seed + i - 1;
        p->rest = list;
        list = (char *)p + TAG;
    }
    return list;
}

static void host_collects(void) {
    GC_gcollect();
    for (int i = 0; i < 20; i++) {
        host_list(0);
    }
}

static void use_bdwgc(void *data) {
    char *list = host_list((uintptr_t)&data);
    host_collects();
    REQUIRE(GC_thread_is_registered() && is_list(list, (uintptr_t)&data, LENGTH));
}

static void nest(void *data) {
    REQUIRE(foster_thread_detach() == FOSTER_NOT_ATTACHED);
    REQUIRE(foster_thread_call(use_bdwgc, data) == FOSTER_OK && GC_thread_is_registered());
    REQUIRE(foster_thread_attach() == FOSTER_OK);
}

static void attach_and_detach(void) {
    REQUIRE(!GC_thread_is_registered());
    REQUIRE(foster_thread_call(use_bdwgc, NULL) == FOSTER_OK && !GC_thread_is_registered());
    REQUIRE(foster_thread_call(nest, NULL) == FOSTER_OK && foster_thread_attach() == FOSTER_OK);
    REQUIRE(foster_thread_detach() == FOSTER_OK);
    use_bdwgc(NULL);
    REQUIRE(foster_thread_detach() == FOSTER_OK && !GC_thread_is_registered());
    REQUIRE(foster_thread_detach() == FOSTER_NOT_ATTACHED);
    REQUIRE(foster_thread_attach() == FOSTER_OK);
}

static void library_alone(void) {
    REQUIRE(foster_threads_init(NULL) == FOSTER_OK);
    REQUIRE(foster_thread_call(NULL, NULL) == FOSTER_INVALID_ARGUMENT);
    on_threads(8, attach_and_detach);
    attach_and_detach();
    use_bdwgc(NULL);
}

/* Where the library is a module of its own, it sees that this program links bdwgc. */
static void start_shared(void) {
#if IS_POSIX
    Dl_info library;
    Dl_info program;
    if (!dladdr(foster_status_name(FOSTER_OK), &library) || !dladdr(&tiny, &program) ||
        library.dli_fbase == program.dli_fbase) {
        foster_threads_options options = {.size = sizeof options, .stay_registered = 1};
        REQUIRE(foster_threads_init(&options) == FOSTER_OK);
    }
#endif
    start_tiny(0);
}

static char *only_static;

static void register_and_call(void) {
    struct GC_stack_base base;
    REQUIRE(GC_get_stack_base(&base) == GC_SUCCESS && GC_register_my_thread(&base) == GC_SUCCESS);
    only_static = host_list(7);
    REQUIRE(foster_thread_attach() == FOSTER_OK && foster_thread_detach() == FOSTER_OK);
    call(work_and_collect);
    use_bdwgc(NULL);
    GC_unregister_my_thread();
}

static void share_the_heap(void) {
    on_threads(1, register_and_call);
    call(work_and_collect);
    use_bdwgc(NULL);
    call(work);
    REQUIRE(is_list(only_static, 7, LENGTH));
}

static GC_push_other_roots_proc next_push;
static GC_on_collection_event_proc next_event;
static atomic_int pushes, events;

static void GC_CALLBACK host_push(void) {
    pushes++;
    next_push();
}

static void GC_CALLBACK host_event(GC_EventType event) {
    events++;
    if (next_event != NULL) {
        next_event(event);
    }
}

static void chain_hooks(void) {
    next_push = GC_get_push_other_roots();
    next_event = GC_get_on_collection_event();
    GC_set_push_other_roots(host_push);
    GC_set_on_collection_event(host_event);
}

static void host_first(void) {
    GC_INIT();
    chain_hooks();
    GC_word divisor = GC_get_free_space_divisor();
    size_t least = GC_get_min_bytes_allocd();
    start_shared();
    share_the_heap();
    REQUIRE(pushes > 0 && events > 0);
    REQUIRE(GC_get_free_space_divisor() == divisor && GC_get_min_bytes_allocd() == least);
}

static void host_second(void) {
    capture_log();
    start_shared();
    GC_INIT();
    chain_hooks();
    share_the_heap();
    REQUIRE(pushes > 0 && events > 0 && logged == 0);
}

static atomic_int push_depth;

static void GC_CALLBACK host_push_alone(void) {
    REQUIRE(++push_depth == 1);
    host_push();
    push_depth--;
}

static void GC_CALLBACK ignore_object(void *object, void *data) {
    (void)object;
    (void)data;
}

/* Marking from this object overflows bdwgc's mark stack, which makes it push the roots again. */
static void drop_large_finalizable(void *unused) {
    (void)unused;
    void **list = NULL;
    for (int i = 0; i < 100000; i++) {
        void **link = GC_MALLOC(3 * sizeof *link);
        REQUIRE(link != NULL);
        link[0] = GC_MALLOC(1);
        link[1] = (void *)list;
        link[2] = GC_MALLOC(1);
        list = link;
    }
    GC_REGISTER_FINALIZER_NO_ORDER((void *)list, ignore_object, NULL, NULL, NULL);
}

static void *register_and_drop(void *unused) {
    REQUIRE(foster_thread_call(drop_large_finalizable, NULL) == FOSTER_OK);
    return unused;
}

static void roots_pushed_again(void) {
    start_shared();
    GC_INIT();
    next_push = GC_get_push_other_roots();
    GC_set_push_other_roots(host_push_alone);
    GC_disable();
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, register_and_drop, NULL) == 0);
    pthread_join(thread, NULL);
    GC_enable();
    GC_gcollect();
    REQUIRE(pushes > 1);
}

static void collect_among_workers(void) {
    team workers;
    start(&workers, 2, keep_working);
    for (int i = 0; i < 10; i++) {
        call(work_and_collect);
    }
    finish(&workers);
}

static void GC_CALLBACK push_nothing(void) {
}

static void push_hook_replaced(void) {
    capture_log();
    start_shared();
    GC_set_push_other_roots(push_nothing);
    collect_among_workers();
    REQUIRE(logged == 1 && strstr(log_text, "push-other-roots hook without chaining") != NULL);
}

static void event_hook_replaced(void) {
    capture_log();
    start_shared();
    GC_set_on_collection_event(host_event);
    collect_among_workers();
    REQUIRE(logged == 1 && strstr(log_text, "collection-event hook without chaining") != NULL);
}

static int GC_CALLBACK stop_once_marking(void) {
    return pushes > 0;
}

static void abandoned_collection(void) {
    start_shared();
    call(work);
    chain_hooks();
    REQUIRE(!GC_try_to_collect(stop_once_marking) && pushes > 0);
    call(work_and_collect);
}

static atomic_int finalized;

static void allocate_a_little(foster_thread *thread) {
    REQUIRE(is_list(make_list(thread, 1, 500), 1, 500));
}

static void GC_CALLBACK host_finalizer(void *object, void *data) {
    (void)object;
    (void)data;
    call(allocate_a_little);
    finalized++;
}

static void make_finalizable(void *data) {
    for (int i = 0; i < 100; i++) {
        GC_register_finalizer(GC_MALLOC(64), host_finalizer, data, NULL, NULL);
    }
}

static void hosts_finalizers(void) {
    start_shared();
    make_finalizable(NULL);
    call(work_and_collect);
    REQUIRE(finalized > 50 && !GC_get_finalize_on_demand());
}

static void refuse_to_collect(foster_thread *thread) {
    REQUIRE(!foster_thread_collect(thread));
}

static void disabled(void) {
    start_shared();
    GC_disable();
    call(refuse_to_collect);
    GC_enable();
    call(work_and_collect);
}

static void warnings(void) {
    capture_log();
    start_shared();
    REQUIRE(GC_MALLOC_ATOMIC(SIZE_MAX / 8 * 3 + (sizeof(size_t) < 8 ? SIZE_MAX / 2 : 0)) == NULL);
    REQUIRE(strstr(log_text, "GC Warning") != NULL);
}

static void incremental(void) {
    GC_set_manual_vdb_allowed(1);
    GC_INIT();
    GC_enable_incremental();
    REQUIRE(foster_threads_init(NULL) == FOSTER_CONFLICT);
    REQUIRE(strstr(foster_threads_last_error(), "incremental") != NULL);
}

static void no_interior_pointers(void) {
    GC_set_all_interior_pointers(0);
    GC_INIT();
    REQUIRE(foster_threads_init(NULL) == FOSTER_OK);
    REQUIRE(foster_threads_embed(&tiny) == FOSTER_CONFLICT);
}

static uintptr_t hidden_list; /* the list, complemented so that it is no root */

/* The list is in the heap, where its tags count as registered displacements. Only a pointer into
 * the middle of its first pair keeps it. */
__attribute__((noinline)) static void *copy_span_with_list(foster_thread *thread) {
    char *volatile inside = make_list(thread, 5, 100) + sizeof(uintptr_t);
    void *copy = foster_thread_copy_span(thread);
    hidden_list = ~(uintptr_t)(inside - sizeof(uintptr_t));
    inside = NULL;
    return copy;
}

static void keep_span(foster_thread *thread) {
    global_root = copy_span_with_list(thread);
}

static void leave_span(void) {
    call(keep_span);
}

static void needs_no_interior_pointers(void) {
    static foster_embedder modest;
    modest = tiny;
    modest.needs_no_interior_pointers = true;
    capture_log();
    GC_set_all_interior_pointers(0);
    REQUIRE(foster_threads_init(&(foster_threads_options){sizeof(foster_threads_options),
                                                          .stay_registered = 1}) == FOSTER_OK);
    REQUIRE(!GC_get_all_interior_pointers());
    GC_register_displacement(TAG);
    REQUIRE(foster_threads_embed(&tiny) == FOSTER_CONFLICT);
    REQUIRE(foster_threads_embed(&modest) == FOSTER_OK);
    on_threads(1, leave_span);
    collect_among_workers();
    REQUIRE(is_list((char *)~hidden_list, 5, 100) && logged == 0);
}

static void earlier_settings(void) {
    GC_set_no_dls(1);
    GC_set_free_space_divisor(7);
    GC_set_max_retries(5);
    GC_set_min_bytes_allocd(12345);
    start_tiny(0);
    REQUIRE(foster_threads_init(NULL) == FOSTER_OK && foster_thread_attach() == FOSTER_OK);
    call(work_and_collect);
    REQUIRE(GC_get_no_dls() && GC_get_free_space_divisor() == 7 && GC_get_max_retries() == 5);
    REQUIRE(GC_get_min_bytes_allocd() == 12345);
}

int main(void) {
    claim("calls and attachments nest, and end when their thread does", library_alone);
    claim("a host that started bdwgc keeps its settings, hooks, threads and statics", host_first);
    claim("so does one that starts to use it afterwards", host_second);
    claim("a chained push hook is not re-entered when bdwgc pushes roots again",
          roots_pushed_again);
    claim("a replaced push hook is reported, and no root is lost", push_hook_replaced);
    claim("a replaced event hook is reported, and threads still stop", event_hook_replaced);
    claim("threads go on after the host abandons a collection", abandoned_collection);
    claim("the host's finalizers still run, and may call in", hosts_finalizers);
    claim("the host's GC_disable is obeyed", disabled);
    claim("bdwgc's warnings reach the log hook", warnings);
    claim("incremental mode is refused", incremental);
    claim("a runtime is refused a collector without interior pointers", no_interior_pointers);
    claim("unless it declares that it needs none", needs_no_interior_pointers);
    claim("settings that were made before bdwgc started stand", earlier_settings);
    return tap_done();
}

/* A collection is safe from the loader, whatever happens between its steps. Each claim makes one
 * thing happen at one step, by standing in for the function of bdwgc's that is called there. */
/* posix: dl_iterate_phdr */
/* pkg-config: bdw-gc */
#include "tests/host/hostile.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <gc/gc_mark.h>

#if defined(__GLIBC__) && defined(__linux__) && !UNDER_TSAN
#include "tests/host/loader.h"

#include <dlfcn.h>

typedef enum { NO_STEP, REGISTERING, ADDING_ROOTS, STARTING, REMOVING_ROOTS } step;

static _Atomic step awaited_step;
static void (*action)(void);

/* The collector thread is the only one here that is not adopted, and reaches these steps. */
static void reach(step now) {
    if (foster_thread_current() == NULL &&
        atomic_compare_exchange_strong(&awaited_step, &now, NO_STEP)) {
        action();
    }
}

int GC_CALL GC_register_my_thread(const struct GC_stack_base *base) {
    int(GC_CALL * original)(const struct GC_stack_base *) = NULL;
    *(void **)&original = dlsym(RTLD_NEXT, "GC_register_my_thread");
    reach(REGISTERING);
    return original(base);
}

static void(GC_CALL *add_roots)(void *, void *);
static void(GC_CALL *remove_roots)(void *, void *);
static GC_on_collection_event_proc chained_event_hook;

void GC_CALL GC_add_roots(void *low, void *high) {
    reach(ADDING_ROOTS);
    add_roots(low, high);
}

void GC_CALL GC_remove_roots(void *low, void *high) {
    reach(REMOVING_ROOTS);
    remove_roots(low, high);
}

static void GC_CALLBACK on_event(GC_EventType event) {
    if (event == GC_EVENT_START) {
        reach(STARTING);
    }
    chained_event_hook(event);
}

static void arrange(step when, void (*what)(void)) {
    *(void **)&add_roots = dlsym(RTLD_NEXT, "GC_add_roots");
    *(void **)&remove_roots = dlsym(RTLD_NEXT, "GC_remove_roots");
    start_foster(&sharing);
    chained_event_hook = GC_get_on_collection_event();
    GC_set_on_collection_event(on_event);
    action = what;
    awaited_step = when;
}

static void collect(void) {
    const uint64_t before = collections();
    SUCCEEDS(foster_eval("(collect-garbage)", NULL));
    REQUIRE(collections() > before && awaited_step == NO_STEP);
}

static int collect_in_callback(struct dl_phdr_info *module, size_t size, void *data) {
    (void)module;
    (void)size;
    (void)data;
    collect();
    return 1;
}

/* Longer than the loader's lock is offered to a collector thread that does not answer. */
static void stall(void) {
    nap(400);
}

static void slow_to_answer(void) {
    arrange(REGISTERING, stall);
    dl_iterate_phdr(collect_in_callback, NULL);
}

static void slow_to_start(void) {
    arrange(STARTING, stall);
    dl_iterate_phdr(collect_in_callback, NULL);
}

static void *volatile held;
static void **weak_link;

static void collect_as_host(void) {
    GC_gcollect();
}

static void await_hosts_collection(void) {
    on_registered_thread(collect_as_host);
}

static void fill_static_data(void) {
    weak_link = malloc(sizeof *weak_link);
    REQUIRE(weak_link != NULL);
    held = *weak_link = GC_MALLOC(1000);
    GC_general_register_disappearing_link(weak_link, held);
}

static void host_collects_first(void) {
    arrange(NO_STEP, await_hosts_collection);
    on_registered_thread(fill_static_data);
    awaited_step = ADDING_ROOTS;
    dl_iterate_phdr(collect_in_callback, NULL);
    REQUIRE(*weak_link != NULL);
}

static void *module;
static team unloader;

static void unload_and_collect(void) {
    REQUIRE(dlclose(module) == 0);
    call_registered(collect_as_host);
}

static void begin_unloading(void) {
    start(&unloader, 1, unload_and_collect);
    nap(100);
}

static void host_unloads_and_collects(void) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/tests/host/fixtures/late-user.so",
                   getenv("FOSTER_BUILD"));
    module = dlopen(path, RTLD_NOW);
    REQUIRE(module != NULL);
    arrange(REMOVING_ROOTS, begin_unloading);
    collect();
    join(&unloader);
}

static void hook_uses_loader(void) {
    arrange(STARTING, list_modules);
    collect();
}

static GC_push_other_roots_proc chained_push_hook;

static void GC_CALLBACK push_and_list_modules(void) {
    chained_push_hook();
    list_modules();
}

static void push_hook_uses_loader(void) {
    arrange(NO_STEP, NULL);
    chained_push_hook = GC_get_push_other_roots();
    GC_set_push_other_roots(push_and_list_modules);
    collect();
}

static void init_again(void) {
    REQUIRE(foster_threads_init(NULL) == FOSTER_OK);
}

static void await_another_init(void) {
    on_threads(1, init_again);
}

static void library_is_started_again(void) {
    arrange(ADDING_ROOTS, await_another_init);
    dl_iterate_phdr(collect_in_callback, NULL);
}

int main(void) {
    claim("a callback under the loader's lock is served by a collector thread that answers late",
          slow_to_answer);
    claim("and by a collection that starts late", slow_to_start);
    claim("and after one of the host's, which finds static roots too", host_collects_first);
    claim("and although the library is started again meanwhile", library_is_started_again);
    claim("the host may unload a module and collect, as a collection ends",
          host_unloads_and_collects);
    claim("the host's event hook may take the loader's lock", hook_uses_loader);
    claim("and so may its hook that pushes roots", push_hook_uses_loader);
    return tap_done();
}
#else
int main(void) {
    tap_skip("collections under the loader's lock",
             "they need glibc on Linux, and no ThreadSanitizer");
    return tap_done();
}
#endif

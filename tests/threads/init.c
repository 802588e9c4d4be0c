/* Starting the library, its options and hooks, and the threads that it starts. */
#include "tests/threads/tiny.h"

static void do_nothing(void *data) {
    (void)data;
}

static bool refused(foster_status got, foster_status wanted, const char *cause) {
    return got == wanted && strstr(foster_threads_last_error(), cause) != NULL;
}

static void before_init(void) {
    foster_threads_statistics now = {.size = sizeof now};
    REQUIRE(strcmp(foster_threads_last_error(), "") == 0);
    REQUIRE(refused(foster_thread_attach(), FOSTER_NOT_RUNNING, "foster_threads_init"));
    REQUIRE(foster_thread_call(do_nothing, NULL) == FOSTER_NOT_RUNNING);
    REQUIRE(foster_threads_embed(&tiny) == FOSTER_NOT_RUNNING);
    REQUIRE(foster_threads_get_statistics(&now) == FOSTER_NOT_RUNNING);
    REQUIRE(foster_threads_set_max_heap_size(MIB) == FOSTER_NOT_RUNNING);
    REQUIRE(refused(try_call(work), FOSTER_NOT_RUNNING, "foster_threads_embed"));
    REQUIRE(foster_thread_detach() == FOSTER_NOT_ATTACHED);
}

static void options(void) {
    struct {
        foster_threads_options known;
        long later;
    } o = {.later = 1};
    REQUIRE(refused(foster_threads_init(&o.known), FOSTER_INVALID_ARGUMENT, "size"));
    o.known = (foster_threads_options){sizeof o, .max_heap_size = 9 * MIB, .marker_threads = 1};
    REQUIRE(refused(foster_threads_init(&o.known), FOSTER_INVALID_ARGUMENT, "later release"));
    o.later = 0;
    REQUIRE(foster_threads_init(&o.known) == FOSTER_OK && statistics().max_heap_size == 9 * MIB);
    REQUIRE(foster_threads_init(&o.known) == FOSTER_OK && foster_threads_init(NULL) == FOSTER_OK);
    o.known.marker_threads = 3;
    REQUIRE(refused(foster_threads_init(&o.known), FOSTER_CONFLICT, "marker"));
    o.known.size = offsetof(foster_threads_options, marker_threads);
    REQUIRE(foster_threads_init(&o.known) == FOSTER_OK);
    o.known.max_heap_size = MIB;
    REQUIRE(refused(foster_threads_init(&o.known), FOSTER_CONFLICT, "heap limit"));

    foster_embedder other = tiny;
    REQUIRE(foster_threads_embed(&tiny) == FOSTER_OK && foster_threads_embed(&tiny) == FOSTER_OK);
    REQUIRE(refused(foster_threads_embed(&other), FOSTER_CONFLICT, "another runtime"));
}

static atomic_int ready;

static void race_to_init(void) {
    for (ready++; ready < 12;) {
        sched_yield();
    }
    start_tiny(0);
    call(work_and_collect);
}

static void racing_init(void) {
    on_threads(12, race_to_init);
    call(work_and_collect);
}

static void init_registered(void) {
    foster_threads_options o = {sizeof o, .stay_registered = 1};
    REQUIRE(foster_threads_init(&o) == FOSTER_OK);
}

static void init_and_exit(void) {
    on_threads(1, init_registered);
    start_tiny(0);
    call(work_and_collect);
}

static foster_status decline(foster_thread *thread) {
    make_list(thread, 0, 10);
    REQUIRE(try_call(work) == FOSTER_CONFLICT);
    return FOSTER_RAISED;
}

static void failed_creation(void) {
    start_tiny(0);
    while_creating = decline;
    REQUIRE(refused(try_call(work), FOSTER_RAISED, "thread's object"));
    while_creating = NULL;
    under_collection(1, call_once);
    call(work_and_collect);
    REQUIRE(created == 3 && destroyed == 2 && statistics().live_threads == 1);
}

static foster_thread_info heard[2];
static atomic_int thread_events, collection_events;

static void hear_of_thread(foster_thread_event event, const foster_thread_info *info, void *data) {
    ((foster_thread_info *)data)[event] = *info;
    REQUIRE(thread_events++ == (int)event);
}

static void hear_of_collection(foster_collection_event event, const foster_threads_statistics *now,
                               void *data) {
    int count = collection_events++;
    REQUIRE(data == heard && count % 2 == (int)event && now->collections == (count + 1U) / 2);
}

static void describe_self(foster_thread *thread) {
    foster_thread_info info = {.size = sizeof info};
    REQUIRE(foster_thread_describe(thread, &info) == FOSTER_OK);
    REQUIRE(info.state == FOSTER_THREAD_MANAGED && info.os_id == heard[0].os_id);
    REQUIRE(foster_thread_room(thread) > 100 * KIB);
    collect(thread);
}

static void spawned(void *data) {
#if IS_POSIX
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    REQUIRE(sigismember(&mask, SIGINT) && !sigismember(&mask, SIGSEGV));
#endif
#ifdef SIGRTMIN
    REQUIRE(sigismember(&mask, SIGRTMIN + 1) && !sigismember(&mask, SIGRTMIN + 2));
#endif
    REQUIRE(data == heard);
    call(describe_self);
}

static void hooks(void) {
#ifdef SIGRTMIN
    signal(SIGRTMIN + 2, _exit); /* as if another collector stopped threads with it */
#endif
    REQUIRE(foster_set_thread_hook(hear_of_thread, heard) == FOSTER_OK);
    REQUIRE(foster_set_collection_hook(hear_of_collection, heard) == FOSTER_OK);
    start_tiny(0);
    REQUIRE(foster_thread_spawn("a name that is too long", 300001, spawned, heard) == FOSTER_OK);
    await_count(&thread_events, 2);
    REQUIRE(strncmp(heard[0].name, "a name that is ", 15) == 0 && heard[0].os_id == heard[1].os_id);
    REQUIRE((char *)heard[0].stack.high - (char *)heard[0].stack.low >= 300001);
    foster_threads_statistics now = statistics();
    REQUIRE(now.collections > 0 && (uint64_t)collection_events == 2 * now.collections);
    REQUIRE(now.pause_total >= now.pause_max && now.pause_max > now.time_to_safepoint_max);

    REQUIRE(foster_set_thread_hook(NULL, NULL) == FOSTER_OK);
    call(work);
    REQUIRE(thread_events == 2);
    REQUIRE(foster_thread_spawn(NULL, SIZE_MAX / 8 * 7, do_nothing, NULL) == FOSTER_SYSTEM_ERROR);
}

int main(void) {
    claim("before init, each call is a status that names what is missing", before_init);
    claim("options of other releases work, and conflicts are named", options);
    claim("threads race to init, and all exit", racing_init);
    claim("the thread that started bdwgc may exit while it is registered", init_and_exit);
    claim("a failure to build the object undoes the adoption", failed_creation);
    claim("hooks hear of a spawned thread and its collection", hooks);
#ifndef SIGRTMIN
    tap_skip(IS_POSIX ? "a spawned thread blocks real-time signals"
                      : "a spawned thread blocks signals",
             "this system has none");
#endif
    tap_string(foster_status_name(FOSTER_STALE), "FOSTER_STALE", "a status has its name");
    tap_contains(foster_status_text(FOSTER_STATUS_MAX), "no status", "any number has a text");
    return tap_done();
}

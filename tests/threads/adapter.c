/* The adoption that foster_thread_call and attach give a runtime that runs registered. */
#include "tests/threads/tiny.h"

#include "threads/os/bdwgc.h"

enum { MAGIC = 0x5eed };

typedef struct {
    uintptr_t magic;
} adapted;

static atomic_int built, freed, adopted, ended;
static foster_status creation_status = FOSTER_OK;

static void do_nothing(void *data) {
    (void)data;
}

static void require_hook_state(void) {
    REQUIRE(GC_thread_is_registered());
#if IS_POSIX
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    REQUIRE(sigismember(&mask, SIGTERM) && !sigismember(&mask, GC_get_suspend_signal()));
#endif
    REQUIRE(foster_thread_call(do_nothing, NULL) == FOSTER_OK);
}

static foster_status create_adapted(const foster_stack *stack, void **object) {
    const char *frame = __builtin_frame_address(0);
    REQUIRE(*object == NULL && (char *)stack->low < frame && frame < (char *)stack->high);
    REQUIRE(GC_is_disabled());
    require_hook_state();
    adapted *made = *object = GC_MALLOC(sizeof *made);
    made->magic = MAGIC;
    built += creation_status == FOSTER_OK;
    return creation_status;
}

static void destroy_adapted(void *object) {
    require_hook_state();
    REQUIRE(((adapted *)object)->magic == MAGIC);
    freed++;
}

static const foster_adapter adapter = {sizeof adapter, create_adapted, destroy_adapted};

static void count_thread(foster_thread_event event, const foster_thread_info *thread, void *data) {
    (void)data;
    REQUIRE(thread->stack.low != NULL);
    (*(event == FOSTER_THREAD_ADOPTED ? &adopted : &ended))++;
}

static void start_library(void) {
    REQUIRE(foster_set_thread_hook(count_thread, NULL) == FOSTER_OK);
    REQUIRE(foster_threads_init(NULL) == FOSTER_OK);
}

static void start_adapted(void) {
    REQUIRE(foster_threads_set_adapter(&adapter) == FOSTER_OK);
    start_library();
}

static void check_object(void *data) {
    (void)data;
    const adapted *object = foster_adapter_object();
    REQUIRE(object != NULL && object->magic == MAGIC);
}

static void call_and_attach(void) {
    REQUIRE(foster_adapter_object() == NULL);
    errno = EDOM;
    REQUIRE(foster_thread_call(check_object, NULL) == FOSTER_OK && errno == EDOM);
    REQUIRE(!GC_thread_is_registered() && foster_thread_attach() == FOSTER_OK);
    check_object(NULL);
}

static void attach_first(void) {
    REQUIRE(foster_thread_attach() == FOSTER_OK && foster_thread_detach() == FOSTER_OK);
    REQUIRE(foster_thread_call(check_object, NULL) == FOSTER_OK);
}

static void lifetime(void) {
    start_adapted();
    on_threads(8, call_and_attach);
    on_threads(8, attach_first);
    REQUIRE(built == 16 && freed == 16 && adopted == 16 && ended == 16);
    REQUIRE(statistics().adoptions == 16 && statistics().live_threads == 0);
}

static atomic_int waiting;

static void call_wait_and_call(void) {
    REQUIRE(foster_thread_call(check_object, NULL) == FOSTER_OK);
    waiting++;
    while (!finished) {
        nap(1);
    }
    REQUIRE(foster_thread_call(check_object, NULL) == FOSTER_OK);
}

static void collect_and_overwrite(void *data) {
    (void)data;
    GC_gcollect();
    for (int i = 0; i < 100000; i++) {
        REQUIRE(GC_MALLOC(sizeof(adapted)) != NULL);
    }
}

static void objects_are_roots(void) {
    team idle;
    start_adapted();
    start(&idle, 16, call_wait_and_call);
    await_count(&waiting, 16);
    REQUIRE(foster_thread_call(collect_and_overwrite, NULL) == FOSTER_OK);
    finish(&idle);
}

static void fail_then_succeed(void) {
    creation_status = FOSTER_OUT_OF_MEMORY;
    REQUIRE(foster_thread_call(check_object, NULL) == FOSTER_OUT_OF_MEMORY);
    REQUIRE(strstr(foster_threads_last_error(), "could not build") != NULL);
    REQUIRE(foster_thread_attach() == FOSTER_OUT_OF_MEMORY);
    REQUIRE(foster_thread_detach() == FOSTER_NOT_ATTACHED && foster_adapter_object() == NULL);
    REQUIRE(!GC_thread_is_registered() && !GC_is_disabled() && adopted == 0);
    creation_status = FOSTER_OK;
    REQUIRE(foster_thread_call(check_object, NULL) == FOSTER_OK);
}

static void failure(void) {
    start_adapted();
    on_threads(1, fail_then_succeed);
    REQUIRE(freed == 1 && adopted == 1 && ended == 1);
}

static void call_before_adapter(void) {
    REQUIRE(foster_thread_call(do_nothing, NULL) == FOSTER_OK && adopted == 1);
    REQUIRE(foster_adapter_object() == NULL && foster_threads_set_adapter(&adapter) == FOSTER_OK);
    REQUIRE(foster_thread_call(check_object, NULL) == FOSTER_OK);
    call(work_and_collect);
}

static void both_runtimes(void) {
    start_library();
    REQUIRE(foster_threads_embed(&tiny) == FOSTER_OK);
    on_threads(1, call_before_adapter);
    REQUIRE(freed == 1 && destroyed == 1 && adopted == 1 && ended == 1);
}

#if IS_POSIX
static pthread_key_t late_key;

static void call_in_every_round(void *value) {
    REQUIRE(foster_thread_call(check_object, NULL) == FOSTER_OK);
    pthread_setspecific(late_key, value);
}

static void arm_late_key(void) {
    pthread_setspecific(late_key, &late_key);
}

static void last_round(void) {
    start_adapted();
    REQUIRE(pthread_key_create(&late_key, call_in_every_round) == 0);
    for (int i = 0; i < 100; i++) {
        on_threads(1, arm_late_key);
    }
    REQUIRE(built == adopted && freed == ended && built - freed < 25);
}
#endif

static void bad_adapters(void) {
    foster_adapter other = {0};
    REQUIRE(foster_threads_set_adapter(NULL) == FOSTER_INVALID_ARGUMENT);
    REQUIRE(foster_threads_set_adapter(&other) == FOSTER_INVALID_ARGUMENT);
    other.size = sizeof other;
    REQUIRE(foster_threads_set_adapter(&other) == FOSTER_INVALID_ARGUMENT);
    REQUIRE(strstr(foster_threads_last_error(), "create_thread") != NULL);
    other = adapter;
    REQUIRE(foster_threads_set_adapter(&adapter) == FOSTER_OK);
    REQUIRE(foster_threads_set_adapter(&other) == FOSTER_OK);
    other.destroy_thread = NULL;
    REQUIRE(foster_threads_set_adapter(&other) == FOSTER_CONFLICT);
}

int main(void) {
    claim("a thread's object is built once, under GC-inhibit, and freed as it exits", lifetime);
    claim("the object of an idle thread is a root", objects_are_roots);
    claim("a failed adoption is undone, and the next call tries again", failure);
    claim("a thread is adopted once, whether by a call, an adapter or an embedder", both_runtimes);
    claim_unless(!IS_POSIX || UNDER_TSAN, "no thread here has a last round of key destructors",
                 "what the last round builds is freed by another thread", ON_POSIX(last_round));
    claim("a bad adapter, or a second one, is refused", bad_adapters);
    return tap_done();
}

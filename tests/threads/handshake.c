/* Collections and holds stop managed threads, find their roots, and leave other threads alone. */
#include "tests/threads/tiny.h"

static void make_calls(void) {
    uint64_t goal = statistics().collections + (UNDER_TSAN ? 1 : 50);
    do {
        for (int i = 0; i < 1000000 / 16; i++) {
            call(work);
        }
    } while (statistics().collections < goal);
}

static void million_calls(void) {
    under_collection(16, make_calls);
}

static atomic_int marking;

static void note_marking(void) {
    marking = 1;
    for (int64_t end = foster_clock() + 20000; foster_clock() < end;) {
    }
    marking = 0;
}

static void check_not_marking(foster_thread *thread) {
    (void)thread;
    for (int i = 0; i < 20; i++) {
        REQUIRE(!marking);
    }
}

static void keep_entering(void) {
    while (!finished) {
        call(check_not_marking);
    }
}

static void collect_often(foster_thread *thread) {
    for (int64_t end = foster_clock() + MILLISECONDS(500); foster_clock() < end;) {
        collect(thread);
    }
}

static void none_managed_while_marking(void) {
    static foster_embedder watchful = {sizeof watchful, tiny_create,
                                       .push_global_roots = note_marking};
    foster_threads_options options = {sizeof options, .marker_threads = 1, .private_collector = 1};
    REQUIRE(foster_threads_init(&options) == FOSTER_OK);
    REQUIRE(foster_threads_embed(&watchful) == FOSTER_OK);
    team callers;
    start(&callers, 2, keep_entering);
    call(collect_often);
    finish(&callers);
}

static void sleep_in_host(void) {
    call(work_and_collect);
    for (uint64_t goal = statistics().collections + 20; statistics().collections < goal;) {
        REQUIRE(nap(20) == 0);
    }
}

static void no_eintr(void) {
    team collector;
    start_tiny(0); /* if the linker kept -lgc, this thread stays registered */
    start(&collector, 1, keep_collecting);
    on_threads(2, sleep_in_host);
    finish(&collector);
}

static void reuse_elsewhere(void) {
    call(collect_and_reuse);
}

static void reuse_and_set_errno(void *data) {
    (void)data;
    on_threads(1, reuse_elsewhere);
    call(work_and_collect);
    errno = EDOM;
}

static void hold_across_outside(foster_thread *thread) {
    char *list = make_list(thread, 5, 2000);
    const char *base = thread->span_base;
    foster_thread_outside(thread, reuse_and_set_errno, NULL);
    REQUIRE(errno == EDOM && thread->span_base == base && is_list(list, 5, 2000));
}

static void hold_across_reentry(foster_thread *thread) {
    char *list = make_list(thread, 9, 2000);
    const char *base = thread->span_base;
    global_root = foster_thread_copy_span(thread);
    foster_thread_leave(thread);
    reuse_elsewhere();
    foster_thread_enter(thread, base);
    REQUIRE(is_list(list, 9, 2000));
}

static void spans(void) {
    start_tiny(0);
    call(hold_across_outside);
    call(hold_across_reentry);
}

static long progress; /* only holds order the accesses to it */

static void advance_for_ever(foster_thread *thread) {
    while (!finished) {
        progress++;
        work(thread);
    }
}

static void advance(void) {
    call(advance_for_ever);
}

static void hold_and_look(foster_thread *thread) {
    static atomic_int holders;
    foster_thread_hold_others(thread);
    foster_thread_hold_others(thread);
    foster_thread_release_others(thread);
    REQUIRE(++holders == 1);
    long before = progress;
    int selves = 0;
    for (foster_thread *t = foster_thread_next(NULL); t != NULL; t = foster_thread_next(t)) {
        REQUIRE(t->object != NULL);
        selves += t == thread;
    }
    REQUIRE(is_list(make_list(thread, 1, 3000), 1, 3000) && !foster_thread_collect(thread));
    REQUIRE(selves == 1 && progress == before && --holders == 0);
    foster_thread_release_others(thread);
}

static void hold_often(void) {
    for (int i = 0; i < 100; i++) {
        call(hold_and_look);
        on_threads(1, call_once);
    }
}

static void holds(void) {
    team runner;
    start_tiny(0);
    start(&runner, 1, advance);
    under_collection(3, hold_often);
    join(&runner);
}

static atomic_int holding;

static void check_not_held(foster_thread *thread) {
    (void)thread;
    for (int i = 0; i < 2000; i++) {
        REQUIRE(!atomic_load_explicit(&holding, memory_order_relaxed));
    }
}

/* Stores that miss the cache delay the entry's own store, which only a barrier then publishes. */
static void enter_behind_slow_stores(void) {
    enum { SIZE_BITS = 25 };
    volatile char *memory = malloc(1 << SIZE_BITS);
    REQUIRE(memory != NULL);
    for (uint32_t place = 1; !finished; call(check_not_held)) {
        for (int i = 0; i < 24; i++) {
            place = place * 1664525 + 1013904223;
            memory[place >> (32 - SIZE_BITS)] = 1;
        }
    }
    free((void *)memory);
}

static void hold_briefly(foster_thread *thread) {
    for (int64_t end = foster_clock() + MILLISECONDS(300); foster_clock() < end;) {
        foster_thread_hold_others(thread);
        holding = 1;
        for (int64_t later = foster_clock() + 1000; foster_clock() < later;) {
        }
        holding = 0;
        foster_thread_release_others(thread);
    }
}

static void entry_races_hold(void) {
    team caller;
    start_tiny(0);
    start(&caller, 1, enter_behind_slow_stores);
    call(hold_briefly);
    finish(&caller);
}

static void hold_and_stay(foster_thread *thread) {
    foster_thread_inhibit(thread);
    foster_thread_hold_others(thread);
    pthread_exit(NULL);
}

static void exit_while_holding(void) {
    call(hold_and_stay);
}

static void abandoned_hold(void) {
    start_tiny(0);
    call(work);
    on_threads(1, exit_while_holding);
    call(work_and_collect);
}

static atomic_int spinning;

static void never_poll(foster_thread *thread) {
    (void)thread;
    spinning = 1;
    await_count(&logged, 1);
}

static void straggle(void *data) {
    (void)data;
    call(never_poll);
}

static void slow_safepoint(void) {
    capture_log();
    start_tiny(0);
    REQUIRE(foster_thread_spawn("dawdler", 0, straggle, NULL) == FOSTER_OK);
    await_count(&spinning, 1);
    call(collect);
    REQUIRE(strstr(log_text, "(dawdler) has not reached a safepoint in 2 seconds") != NULL);
    REQUIRE(statistics().time_to_safepoint_max >= MILLISECONDS(2000));
}

int main(void) {
    claim("16 threads make a million allocating calls under constant collection", million_calls);
    claim("no thread is managed while the collector marks", none_managed_while_marking);
    claim("a thread that has called in never sees EINTR in its own sleeps", no_eintr);
    claim("C frames stay roots outside, under a nested entry, and in a copy", spans);
    claim("a hold stops every other thread, and holders take turns", holds);
    claim("a hold stops a thread whose entry is still in its store buffer", entry_races_hold);
    claim("a hold and GC-inhibit end with their thread", abandoned_hold);
    claim("a thread that keeps the collector waiting is named in the log", slow_safepoint);
    return tap_done();
}

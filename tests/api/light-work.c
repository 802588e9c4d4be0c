/* The work that doc/latency.md lists goes on during a collection, and other work waits and is
 * counted. */
/* pkg-config: bdw-gc */
#include "tests/api/held-marking.h"

enum { MOST_ATTEMPTS = 200, NAPS_TO_REACH_WAIT = 20 };

typedef struct {
    double x, y;
} point;

static void test_sort(void *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *)) {
    qsort(items, count, size, compare);
}

static double test_scale(double x, int factor) {
    return x * factor;
}

static uint64_t all_waits(void) {
    uint64_t sum = 0;
    for (int cause = 0; cause <= FOSTER_WAITED_FOR_OTHER_CODE; cause++) {
        sum += foster_thread_waits((foster_wait_cause)cause);
    }
    return sum;
}

static const char *held_step = "marking";

/* The first run does what may wait once, such as reading a C type's text. */
static void does_not_wait(bool (*work)(int), int argument, const char *name) {
    work(argument);
    hold_marking();
    const uint64_t before = all_waits();
    const bool is_right = work(argument);
    const uint64_t waits = all_waits() - before;
    const bool was_held = release_marking();
    if (!tap_ok(is_right && was_held && waits == 0, "%s: done during %s", name, held_step)) {
        tap_note("right: %d, held: %d, waits: %d; %s", is_right, was_held, (int)waits,
                 foster_last_message());
    }
}

/* `kinds` names one of the fixture's vectors of work. */
static void scheme_work(const char *kinds) {
    char choice[128];
    snprintf(choice, sizeof choice, "(set! chosen-work %s)", kinds);
    value_of(choice);
    const int count = ((int (*)(void))function_of("work-count", "int(void)"))();
    const char *(*name_of)(int) =
        (const char *(*)(int))function_of("work-name", "const char *(int)");
    bool (*work)(int) = (bool (*)(int))function_of("work", "bool(int)");
    for (int i = 0; i < count; i++) {
        does_not_wait(work, i, name_of(i));
    }
}

static point (*middle)(point, const point *);
static int (*halve)(int);

static bool pass_structs(int size) {
    const point found = middle((point){0, size}, &(point){size, 0});
    return found.x == size / 2.0 && found.y == size / 2.0;
}

static bool call_with_time_limit(int number) {
    return halve(number) == number / 2;
}

static bool fail_and_fall_back(int odd) {
    return halve(odd) == -1 && foster_last_status() == FOSTER_RAISED;
}

static void kinds_of_callback(void) {
    middle = (point(*)(point, const point *))function_of(
        "middle", "struct point(struct point, const struct point *)");
    does_not_wait(pass_structs, 3, "a callback that takes and returns structs");

    const foster_callback_options options = {
        .size = sizeof options, .fallback = value_of("-1"), .timeout_ms = 3600L * 1000};
    foster_fn function;
    MUST(foster_callback(value_of("(lambda (n) (/ n 2))"), "int(int)", &options, &function));
    halve = (int (*)(int))function;
    MUST(foster_set_failure_hook(ignore_failure, NULL));
    does_not_wait(call_with_time_limit, 8, "a callback with a time limit");
    does_not_wait(fail_and_fall_back, 7, "a callback that fails, and is reported to the hook");
}

static char *(*new_text)(int);
static const char *(*same_text)(int);

static bool return_new_text(int number) {
    char *text = new_text(number);
    const bool is_right = text != NULL && strcmp(text, "12") == 0;
    free(text);
    return is_right;
}

static bool return_same_text(int number) {
    return strcmp(same_text(number), "even") == 0;
}

static void text_results(void) {
    new_text = (char *(*)(int))function_of("number->string", "char *(int)");
    same_text = (const char *(*)(int))function_of("(lambda (n) (if (even? n) \"even\" \"odd\"))",
                                                  "const char *(int)");
    does_not_wait(return_new_text, 12, "returning a new string as a char *");
    does_not_wait(return_same_text, 12, "returning a string again as a const char *");
}

static foster_ref add;

static bool add_by_foster_call(int number) {
    foster_ref args[2];
    foster_ref result;
    int64_t sum;
    MUST(foster_from_integer(number, &args[0]));
    MUST(foster_from_integer(1, &args[1]));
    MUST(foster_call(add, args, 2, &result));
    MUST(foster_to_integer(result, &sum));
    MUST(foster_release(result));
    MUST(foster_release(args[1]));
    MUST(foster_release(args[0]));
    return sum == number + 1;
}

static void *release_soon(void *unused) {
    for (int i = 0; i < NAPS_TO_REACH_WAIT; i++) {
        nap();
    }
    release_marking();
    return unused;
}

/* A slow thread may come to its work only after the release, so there are several attempts. */
static void waits_and_is_counted(const char *source, const char *cause, const char *name) {
    long (*waits)(const char *) =
        (long (*)(const char *))function_of("waits", "long(const char *)");
    const foster_fn work = function_of(source, "void(void)");
    bool waited = true;
    bool counted = false;
    for (int i = 0; i < MOST_ATTEMPTS && !counted; i++) {
        const long before = waits(cause);
        hold_marking();
        const pthread_t releaser = start_thread(release_soon, NULL);
        work();
        waited = waited && marking == MARKING_FREE;
        pthread_join(releaser, NULL);
        counted = waits(cause) > before;
    }
    tap_ok(waited && counted, "%s waits, and is counted as %s", name, cause);
}

static foster_status host_procedure(const foster_ref *args MAYBE_UNUSED, size_t count MAYBE_UNUSED,
                                    foster_ref *result MAYBE_UNUSED, void *data MAYBE_UNUSED) {
    return FOSTER_OK;
}

static void other_work(void) {
    MUST(foster_define_procedure(FOSTER_GLOBAL, "host-procedure", 0, 0, host_procedure, NULL));
    waits_and_is_counted("(lambda () (open-output-string))", "other-code",
                         "a primitive that is not light");
    waits_and_is_counted("(lambda () (apply open-output-string '()))", "other-code",
                         "the same through apply");
    waits_and_is_counted("(lambda () (host-procedure))", "other-code", "a host procedure");
    waits_and_is_counted("(lambda () (make-vector 10000))", "large-object", "a large allocation");
    evaluates_to("(positive? (cdr (assq 'waits-for-other-code (collector-statistics))))", "#t",
                 "the process's statistics have the waits too");
}

static GC_on_collection_event_proc tell_foster_of_event;

static void GC_CALLBACK hold_before_clearing(GC_EventType event) {
    tell_foster_of_event(event);
    if (event == GC_EVENT_RECLAIM_START) {
        hold_if_asked();
    }
}

/* From here on, hold_marking holds a collection later: while dead weak entries are cleared. */
static void work_during_clearing(void) {
    GC_set_push_other_roots(push_fosters_roots);
    tell_foster_of_event = GC_get_on_collection_event();
    GC_set_on_collection_event(hold_before_clearing);
    held_step = "clearing";
    scheme_work("work-that-reads-nothing-weak");
    waits_and_is_counted("(lambda () (string->symbol \"car\"))", "weak-read", "interning");
}

static void *run_tests(void *unused) {
    MUST(foster_register_function("test_sort", (foster_fn)test_sort));
    MUST(foster_register_function("test_format", (foster_fn)snprintf));
    MUST(foster_register_function("test_scale", (foster_fn)test_scale));
    load_fixture("light-work.scm");
    scheme_work("light-work");
    kinds_of_callback();
    text_results();
    add = value_of("(lambda (x y) (+ x y))");
    does_not_wait(add_by_foster_call, 2, "foster_call, with small integers in and out");
    other_work();
    work_during_clearing();
    return unused;
}

int main(void) {
    run_with_held_marking(run_tests);
    return tap_done();
}

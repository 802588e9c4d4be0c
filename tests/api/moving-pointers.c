/* No pointer is lost when light code moves it during marking, whatever kind of place it was in. */
/* pkg-config: bdw-gc */
#include "tests/api/held-marking.h"

enum { SEED = 16, MOVERS = 4, STEPS_PER_CALL = 200, COLLECTIONS = 150 };

/* Moves the second pointer over the first, which no barrier sees. */
static void test_swap(unsigned char **pair) {
    pair[0] = pair[1];
    pair[1] = NULL;
}

typedef struct node {
    struct node *next;
    unsigned char *parcel;
} node;

/* Unlinks the second node, which the caller has not passed. */
static node *test_take_second(node *first) {
    node *second = first->next;
    first->next = second->next;
    return second;
}

static int64_t integer_of(const char *source) {
    int64_t number;
    MUST(foster_to_integer(value_of(source), &number));
    return number;
}

/* Verify mode reports a hidden object, and a weak reference shows that it was freed. */
static void survives(foster_fn action, const char *claim, const char *name) {
    const uint64_t bad_roots = statistics().bad_roots;
    hold_marking();
    action();
    const foster_status status = foster_last_status();
    const bool was_held = release_marking();
    tap_ok(status == FOSTER_OK && was_held && integer_of("(lost-parcels)") == 0 &&
               statistics().bad_roots == bad_roots,
           "%s%s", claim, name);
}

static void single_moves(void) {
    void (*prepare)(int) = (void (*)(int))function_of("prepare-move", "void(int)");
    const char *(*name_of)(int) =
        (const char *(*)(int))function_of("kind-name", "const char *(int)");
    const foster_fn move = function_of("move", "void(void)");
    for (int i = 0; i < integer_of("kind-count"); i++) {
        prepare(i);
        survives(move, "an object survives a move out of ", name_of(i));
    }
}

static void hot_store(void) {
    MUST(foster_eval("(prepare-copy)", NULL));
    survives(function_of("copy-and-clear", "void(void)"),
             "an object survives a hot c-set! of a number over the pointer to it", "");
}

/* The objects must be strongly held until the last collection before the held one has ended. */
static void weak_reads(void) {
    MUST(foster_eval("(prepare-weak-reads)", NULL));
    before_held_collection = function_of("drop-taken", "void(void)");
    survives(function_of("read-weakly", "void(void)"), "what is read from a weak place survives",
             "");
    before_held_collection = NULL;
}

static void (*move_at_random)(int, int);
static atomic_int movers_started, failures;
static atomic_bool finished;

static void *keep_moving(void *unused) {
    const int number = movers_started++;
    while (!finished && failures == 0) {
        move_at_random(number, STEPS_PER_CALL);
        failures += foster_last_status() != FOSTER_OK;
    }
    return unused;
}

static void random_moves(void) {
    ((void (*)(int, int))function_of("prepare-movers", "void(int, int)"))(SEED, MOVERS);
    move_at_random = (void (*)(int, int))function_of("move-at-random", "void(int, int)");
    pthread_t movers[MOVERS];
    for (int i = 0; i < MOVERS; i++) {
        movers[i] = start_thread(keep_moving, NULL);
    }
    for (int i = 0; i < COLLECTIONS; i++) {
        collect_garbage();
    }
    finished = true;
    for (int i = 0; i < MOVERS; i++) {
        pthread_join(movers[i], NULL);
    }
    tap_int(failures, 0,
            "threads that move objects about during constant marking find them intact");
    tap_int(integer_of("(lost-parcels)"), 0, "none of the objects has been freed");
    evaluates_to("(each-parcel-once?)", "#t", "and each is in exactly one place");
}

static void *run_tests(void *unused) {
    MUST(foster_register_function("test_swap", (foster_fn)test_swap));
    MUST(foster_register_function("test_take_second", (foster_fn)test_take_second));
    load_fixture("moving-pointers.scm");
    random_moves();
    MUST(foster_threads_set_verify(FOSTER_VERIFY_LOG));
    single_moves();
    hot_store();
    weak_reads();
    return unused;
}

int main(void) {
    run_with_held_marking(run_tests);
    return tap_done();
}

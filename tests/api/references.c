/* A reference keeps its value until it or its scope is released, and is a status afterwards. */
#include "tests/api/check.h"

#include <stdatomic.h>

enum { THREADS = 4, SHARED = 8, TURNS = 50000, MANY = 20000 };

static bool is_live(foster_ref object) {
    foster_type type;
    return foster_type_of(object, &type) == FOSTER_OK;
}

static foster_ref integer(int64_t number) {
    foster_ref made;
    MUST(foster_from_integer(number, &made));
    return made;
}

static void releasing(void) {
    const foster_ref first = integer(1);
    MUST(foster_release(first));
    const foster_ref second = integer(2);
    fails_with(foster_release(first), FOSTER_STALE, "released", "a second release is a status");
    tap_ok(!is_live(first) && is_live(second), "a stale reference never names a newer value");
    has_status(foster_release(FOSTER_NONE), FOSTER_OK, "FOSTER_NONE may be released");
    tap_ok(foster_release(FOSTER_GLOBAL) == FOSTER_OK && is_live(FOSTER_GLOBAL),
           "FOSTER_GLOBAL survives that");
    int taken = 0;
    for (uint64_t i = 1; i <= 10000; i++) {
        taken += is_live(i * UINT64_C(0xd1342543de82ef95));
    }
    tap_int(taken, 0, "numbers that never were references are refused");
}

/* A reference's low half is the index of its slot, so the greatest of them shows how far the table
 * has grown. These tests come before any that makes it large. */
enum { SMALL_TABLE = 512, HANDED_OVER = 100, ROUNDS = 40 };
static uint32_t greatest_slot;

static foster_ref watched_integer(int64_t number) {
    const foster_ref made = integer(number);
    greatest_slot = (uint32_t)made > greatest_slot ? (uint32_t)made : greatest_slot;
    return made;
}

static void *make_and_release(void *unused) {
    MUST(foster_release(watched_integer(1)));
    return unused;
}

static void *make_many(void *refs) {
    for (int i = 0; i < HANDED_OVER; i++) {
        ((foster_ref *)refs)[i] = watched_integer(i);
    }
    return NULL;
}

static void reusing(void) {
    for (int round = 0; round < ROUNDS; round++) {
        on_new_thread(make_and_release, NULL);
    }
    tap_ok(greatest_slot < SMALL_TABLE, "a thread that exits gives its free slots back");

    greatest_slot = 0;
    for (int round = 0; round < ROUNDS; round++) {
        foster_ref refs[HANDED_OVER];
        on_new_thread(make_many, refs);
        for (int i = 0; i < HANDED_OVER; i++) {
            MUST(foster_release(refs[i]));
        }
    }
    tap_ok(greatest_slot < SMALL_TABLE, "and so does one that only releases");
}

static void keeping(void) {
    static foster_ref refs[MANY];
    char text[32];
    for (int i = 0; i < MANY; i++) {
        snprintf(text, sizeof text, "%d", i);
        MUST(foster_from_string(text, &refs[i]));
    }
    MUST(foster_eval("(import (foster gc)) (collect-garbage)"
                     "(do ((i 0 (+ i 1))) ((= i 100000)) (make-string 3 #\\x))",
                     NULL));
    int wrong = 0;
    for (int i = 0; i < MANY; i++) {
        char *got;
        snprintf(text, sizeof text, "%d", i);
        MUST(foster_to_string(refs[i], &got));
        wrong += strcmp(got, text) != 0;
        foster_free(got);
        MUST(foster_release(refs[i]));
    }
    tap_int(wrong, 0, "references keep their values through collections");
}

static void *close_from_afar(void *scope) {
    has_status(foster_scope_close(*(foster_scope *)scope), FOSTER_STALE,
               "another thread cannot close a scope");
    return NULL;
}

static void scopes(void) {
    foster_scope outer, inner, forgotten;
    foster_ref kept;
    MUST(foster_scope_open(&outer));
    const foster_ref in_outer = integer(1);
    MUST(foster_scope_open(&inner));
    const foster_ref in_inner = integer(2);
    MUST(foster_retain(in_inner, &kept));
    MUST(foster_release(integer(3)));
    on_new_thread(close_from_afar, &inner);
    MUST(foster_scope_close(inner));
    tap_ok(!is_live(in_inner) && is_live(in_outer), "a scope releases its own references");
    has_status(foster_scope_close(inner), FOSTER_STALE, "once");

    MUST(foster_scope_open(&forgotten));
    const foster_ref in_forgotten = integer(4);
    MUST(foster_scope_close(outer));
    tap_ok(!is_live(in_outer) && !is_live(in_forgotten), "and those of the scopes inside it");
    prints_as(kept, "2", "a retained reference outlives them all");

    MUST(foster_scope_open(&outer));
    const uint64_t before = statistics().bytes_allocated;
    for (int i = 0; i < 200000; i++) {
        MUST(foster_release(integer(i)));
    }
    tap_ok(statistics().bytes_allocated - before < 200000,
           "released references take no room, in a scope either");
    MUST(foster_scope_close(outer));
}

static void filling(void) {
    foster_scope scope;
    foster_ref made;
    foster_status status;
    static const char block[10000];
    MUST(foster_scope_open(&scope));
    while ((status = foster_from_bytevector(block, sizeof block, &made)) == FOSTER_OK) {
    }
    has_status(status, FOSTER_OUT_OF_MEMORY, "references that fill the heap give a status");
    has_status(foster_scope_close(scope), FOSTER_OK, "their scope can still be closed");
    evaluates_to("(length (make-list 100000 0))", "100000", "and then there is room again");
}

static _Atomic foster_ref shared[SHARED];
static atomic_int faults;

/* Each place holds a reference to its own index, which any thread may replace and release. */
static void *churn(void *unused) {
    for (int turn = 0; turn < TURNS; turn++) {
        const int place = turn % SHARED;
        int64_t number;
        const foster_status status = foster_to_integer(shared[place], &number);
        faults += status == FOSTER_OK ? number != place : status != FOSTER_STALE;
        faults += foster_release(atomic_exchange(&shared[place], integer(place))) != FOSTER_OK;
    }
    return unused;
}

static void sharing(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < SHARED; i++) {
        shared[i] = integer(i);
    }
    for (int i = 0; i < THREADS; i++) {
        threads[i] = start_thread(churn, NULL);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    tap_int(faults, 0, "a read that races a release gives the right value, or FOSTER_STALE");
}

static foster_ref contested[MANY];
static atomic_int releases;

static void *release_all(void *unused) {
    for (int i = 0; i < MANY; i++) {
        releases += foster_release(contested[i]) == FOSTER_OK;
    }
    return unused;
}

static void racing_releases(void) {
    for (int i = 0; i < MANY; i++) {
        contested[i] = integer(i);
    }
    const pthread_t rival = start_thread(release_all, NULL);
    release_all(NULL);
    pthread_join(rival, NULL);
    tap_int(releases, MANY, "of two threads that release a reference, one succeeds");
}

static void restarting(void) {
    const foster_ref old = integer(1);
    MUST(foster_release(integer(2)));
    MUST(foster_shutdown(-1));
    foster_ref refs[HANDED_OVER];
    has_status(foster_from_integer(1, refs), FOSTER_NOT_RUNNING, "a number needs a running Foster");
    MUST(foster_init(NULL));
    make_many(refs);
    int wrong = 0;
    for (int i = 0; i < HANDED_OVER; i++) {
        int64_t number;
        wrong += foster_to_integer(refs[i], &number) != FOSTER_OK || number != i;
    }
    tap_ok(wrong == 0 && !is_live(old), "after a restart, a thread uses none of its old slots");
}

int main(void) {
    const foster_options options = {.size = sizeof options, .max_heap_size = 32 << 20};
    MUST(foster_init(&options));
    releasing();
    reusing();
    keeping();
    scopes();
    filling();
    sharing();
    racing_releases();
    restarting();
    return tap_done();
}

/* One system's os/ files keep the promises of sys.h, given a double of that system's calls. */
#include "tests/ports/doubles/truth.h"
#include "threads/os/sys.h"

#ifndef CANNOT_TELL_STACK
#define CANNOT_TELL_STACK false
#endif
#ifndef STACK_QUERY_CAN_FAIL
#define STACK_QUERY_CAN_FAIL true
#endif
#ifndef KNOWS_THREADS
#define KNOWS_THREADS true
#endif
#ifndef TELLS_ONLY_OWN_NAME
#define TELLS_ONLY_OWN_NAME false
#endif

static void check_stack(const char *whose, size_t size, true_stack stack) {
    truth = stack;
    truth.high = (char *)0x70000000; /* no double reads the stack */
    truth.low = truth.high - size;
    foster_stack got;
    bool found = sys_stack_bounds(&got);
    if (truth.query_fails || CANNOT_TELL_STACK) {
        tap_ok(!found && live_attributes == 0, "no bounds are made up for %s", whose);
    } else {
        tap_ok(found && got.low == truth.low && got.high == truth.high && live_attributes == 0,
               "the bounds of %s are true", whose);
    }
    truth.query_fails = false;
}

static void check_stacks(void) {
    check_stack("the main thread", 8 * MIB, (true_stack){.main = true});
    check_stack("an unlimited main thread", 256 * MIB,
                (true_stack){.main = true, .unlimited = true});
    check_stack("a default thread", 512 * KIB, (true_stack){.guard = 4 * KIB});
    check_stack("a tiny thread", 16 * KIB, (true_stack){.guard = 4 * KIB});
    check_stack("a thread with a large guard", 64 * KIB, (true_stack){.guard = MIB});
    check_stack("a supplied stack", 2 * MIB, (true_stack){.supplied = true});
    if (STACK_QUERY_CAN_FAIL) {
        check_stack("a query that fails", MIB, (true_stack){.query_fails = true});
    } else {
        tap_skip("no bounds are made up for a query that fails", "this system's query cannot fail");
    }
}

enum { SLEEPERS = 4 };

static _Atomic uint32_t word;
static atomic_int arrived;
static _Atomic uint64_t sleeper_id;

static void sleeper(void) {
    sys_name_this_thread("sleeper");
    sleeper_id = sys_thread_id();
    arrived++;
    while (word == 0) {
        sys_wait(&word, 0, INT64_MAX);
    }
}

static void start_sleepers(team *t, int count) {
    start(t, (size_t)count, sleeper);
    await_count(&arrived, count);
    nap(50);
}

static void wakes_one(void) {
    team t;
    start_sleepers(&t, 1);
    word = 1;
    sys_wake_one(&word);
    join(&t);
}

static void wakes_all(void) {
    team t;
    start_sleepers(&t, SLEEPERS);
    word = 1;
    sys_wake_all(&word);
    join(&t);
}

static void times_out(void) {
    errno = EDOM;
    sys_wait(&word, 1, INT64_MAX);
    sys_wait(&word, 0, sys_clock());
    sys_wait(&word, 0, INT64_MIN);
    int sleeps = 0;
    for (int64_t deadline = sys_clock() + MILLISECONDS(30); sys_clock() < deadline; sleeps++) {
        sys_wait(&word, 0, deadline);
    }
    REQUIRE(sleeps <= 3 && errno == EDOM);
}

static void identifies(void) {
    team t;
    start_sleepers(&t, 1);
    REQUIRE(sleeper_id != sys_thread_id() && !sys_thread_is_gone(sleeper_id));
    char name[32] = "unset";
    sys_name_this_thread("first");
    sys_thread_name(sleeper_id, name, sizeof name);
    REQUIRE(strcmp(name, TELLS_ONLY_OWN_NAME ? "" : "sleeper") == 0);
    sys_thread_name(sys_thread_id(), name, sizeof name);
    REQUIRE(strcmp(name, "first") == 0);
    sys_name_this_thread("a long name, \xce\xbb and all, is cut to what the system takes");
    sys_thread_name(sys_thread_id(), name, sizeof name);
    REQUIRE(strncmp(name, "a long name, ", strlen("a long name, ")) == 0);
    word = 1;
    sys_wake_all(&word);
    join(&t);
    while (!sys_thread_is_gone(sleeper_id)) { /* a join may return just before the thread's end */
        nap(1);
    }
    sys_thread_name(sleeper_id, name, sizeof name);
    REQUIRE(name[0] == '\0');
}

int main(void) {
    check_stacks();
    claim("a wake ends a sleep", wakes_one);
    claim("a wake of all ends every sleep", wakes_all);
    claim("a sleep lasts until its deadline, or not at all if the word differs", times_out);
    if (KNOWS_THREADS) {
        claim("a thread has an id and a name until it is gone", identifies);
    } else {
        tap_skip("a thread has an id and a name until it is gone", "this system tells neither");
    }
    return tap_done();
}

/* The child of a fork goes on using the library, whatever the parent's threads were doing. */
/* posix: fork */
#include "tests/threads/tiny.h"

#include "threads/os/bdwgc.h"

static foster_lock lock;
static _Atomic uint32_t word;
static int twins[2]; /* equal at every safepoint */

static void hold_everything(foster_thread *thread) {
    foster_lock_acquire(thread, &lock);
    foster_thread_inhibit(thread);
    twins[0]++;
    sched_yield();
    twins[1]++;
    foster_thread_wait(thread, &word, 0, foster_clock() + MILLISECONDS(1));
    foster_thread_uninhibit(thread);
    foster_lock_release(&lock);
    foster_thread_hold_others(thread);
    foster_thread_release_others(thread);
}

static void make_load(void) {
    while (!finished) {
        call(hold_everything);
        on_threads(1, call_once);
    }
}

static void go_on_in_child(void) {
    limit_time(60);
    REQUIRE(forks == 1 && twins[0] == twins[1]);
    REQUIRE(statistics().live_threads == 1 && created == destroyed + 1);
    foster_wake_all(&word);
    call(hold_everything);
    call(work_and_collect);
    on_threads(2, call_once);
    call(work_and_collect);
    _exit(0);
}

static void fork_often(void) {
    for (int i = 0; i < 20; i++) {
        call(work);
        pid_t child = fork();
        if (child == 0) {
            go_on_in_child();
        }
        REQUIRE(exits_cleanly(child));
    }
}

static void under_load(void) {
    team load;
    team worker;
    start_tiny(0);
    start(&load, 2, make_load);
    start(&worker, 1, keep_working);
    under_collection(1, fork_often);
    join(&load);
    join(&worker);
}

static void with_hosts_collector(void) {
    GC_INIT();
    under_load();
}

static void fork_while_holding(foster_thread *thread) {
    foster_thread_hold_others(thread);
    pid_t child = fork();
    REQUIRE(!foster_thread_collect(thread));
    foster_thread_release_others(thread);
    work_and_collect(thread);
    if (child == 0) {
        _exit(0);
    }
    REQUIRE(exits_cleanly(child));
}

static void by_a_holder(void) {
    start_tiny(0);
    call(fork_while_holding);
}

static void take_lock(foster_thread *thread) {
    foster_lock_acquire(thread, &lock);
}

static void pass_through_lock(void) {
    call(take_lock);
    foster_lock_release(&lock);
}

static void keep_waiting(team *waiter) {
    call(take_lock);
    start(waiter, 1, pass_through_lock);
    nap(50);
}

static void beside_a_sleeper(void) {
    team waiter;
    start_tiny(0);
    keep_waiting(&waiter);
    pid_t child = fork();
    if (child == 0) {
        limit_time(20);
        keep_waiting(&waiter);
    }
    foster_lock_release(&lock);
    join(&waiter);
    REQUIRE(child == 0 || exits_cleanly(child));
}

int main(void) {
    bool skip = UNDER_SANITIZER || under_emulator("qemu");
    const char *reason = UNDER_SANITIZER
                             ? "sanitizers' allocators do not survive a fork among threads"
                             : "qemu leaves a lock of its own held in the child";
    claim_unless(skip, reason, "a child goes on after a fork under load", under_load);
    claim_unless(skip, reason, "it does when the host started bdwgc with no fork hooks",
                 with_hosts_collector);
    claim_unless(skip, reason, "its wake goes to no sleeper of the parent's", beside_a_sleeper);
    claim_unless(under_emulator("qemu"), reason,
                 "a thread that forks keeps its own hold and GC-inhibit", by_a_holder);
    return tap_done();
}

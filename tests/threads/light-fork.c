/* A fork beside light code and concurrent collections. */
/* posix: fork */
/* link: libfoster-threads.o */
#include "tests/threads/stages.h"

#include "tests/threads/moved-lists.h"

static void go_on_in_child(void) {
    limit_time(60);
    REQUIRE(!is_suspended() && !foster_barrier_is_on(&barrier));
    call_light(work);
    call_light_at(BEFORE_TRACING, move_lists);
    call(check_lists);
    _exit(0);
}

static void fork_and_go_on(void) {
    const pid_t child = fork();
    if (child == 0) {
        go_on_in_child();
    }
    REQUIRE(exits_cleanly(child));
}

static void during_a_collection(void) {
    start_staged(0);
    call_on_new_thread(make_lists);
    for (stage where = BEFORE_SNAPSHOT; where <= WHILE_CLEARING; where++) {
        collect_until(where);
        call_light(move_lists);
        resume_soon();
        fork_and_go_on();
        finish_collection();
        call(check_lists);
    }
}

static void under_load(void) {
    team workers;
    team collector;
    start_staged(0);
    call_on_new_thread(make_lists);
    start(&workers, 2, keep_working_lightly);
    start(&collector, 1, keep_collecting);
    for (int i = 0; i < 10; i++) {
        call_light(move_lists);
        fork_and_go_on();
    }
    finish(&workers);
    join(&collector);
}

int main(void) {
    const bool skip = UNDER_SANITIZER || under_emulator("qemu");
    const char *reason = UNDER_SANITIZER
                             ? "sanitizers' allocators do not survive a fork among threads"
                             : "qemu leaves a lock of its own held in the child";
    claim_unless(skip, reason, "a fork waits for marking, and the child marks beside light code",
                 during_a_collection);
    claim_unless(skip, reason, "a child goes on whatever light threads were doing", under_load);
    shares_bdwgc = true;
    claim_unless(skip, reason, "it does when bdwgc is shared", under_load);
    return tap_done();
}

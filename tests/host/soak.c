/* soak [SECONDS [SEED]]: threads play hostile situations at random, side by side and under constant
 * collection. Between rounds the process forks, or shuts Foster down and starts it again. */
#include "tests/host/situations.h"

enum { PLAYERS = 3, PLAYS_A_ROUND = 8, ALLOWED_GROWTH_KIB = 48 * 1024 };

static void (*const situations[])(void) = {works,
                                           blocks_signals,
                                           has_odd_state,
                                           has_little_stack,
                                           recurses_through_c,
                                           calls_from_destructors,
                                           jumps_out,
                                           exits,
                                           ends_in_foreign_call,
                                           calls_dead_continuations,
                                           leaves_across_lock,
                                           raises_in_event_loop,
                                           runs_fibers /* last, for those who cannot */};

static _Atomic uint64_t state = 1;
static atomic_long plays;
static double seconds = 3;

static size_t choose(size_t count) {
    uint64_t bits = atomic_fetch_add(&state, UINT64_C(0x9e3779b97f4a7c15));
    bits = (bits ^ (bits >> 31)) * UINT64_C(0xbf58476d1ce4e5b9);
    return (size_t)(bits >> 33) % count;
}

static void play(void) {
    for (int i = 0; i < PLAYS_A_ROUND; i++, plays++) {
        situations[choose(COUNT(situations) - !HAS_FIBERS)]();
    }
}

static bool can_fork(void) {
    return IS_POSIX && !UNDER_SANITIZER && !under_emulator("qemu");
}

static void play_round(void) {
    team players;
    limit_time(100);
    start(&players, PLAYERS, play);
#if IS_POSIX
    if (can_fork() && choose(4) == 0) {
        const pid_t child = fork();
        if (child == 0) {
            limit_time(100);
            on_threads(2, works);
            SUCCEEDS(foster_eval("(collect-garbage)", NULL));
            jumps_out();
            _exit(0);
        }
        REQUIRE(exits_cleanly(child));
    }
#endif
    join(&players);
    if (choose(8) == 0) {
        SUCCEEDS(foster_shutdown(60000));
        start_foster(NULL);
    }
}

/* How many KiB the process grew by, after the first quarter of the time. */
static long growth;

static void soak(void) {
    const int64_t start = foster_clock();
    long settled = 0;
    double elapsed = 0;
    while (elapsed < seconds) {
        play_round();
        elapsed = (double)(foster_clock() - start) / 1e9;
        settled = elapsed < seconds / 4 || settled == 0 ? resident_size() : settled;
    }
    tap_note("%ld plays, %llu collections; %ld KiB resident after a quarter of the time, and %ld "
             "at its end",
             (long)plays, (unsigned long long)collections(), settled, resident_size());
    growth = resident_size() - settled;
}

static void soak_in_bounded_memory(void) {
    soak();
    REQUIRE(growth < ALLOWED_GROWTH_KIB);
}

int main(int argc, char **argv) {
    seconds = argc > 1 ? strtod(argv[1], NULL) : seconds;
    state = argc > 2 ? strtoull(argv[2], NULL, 10) : state;
    if (UNDER_TSAN) {
        tap_skip("the soak", "ThreadSanitizer cannot follow small stacks or late destructors");
        return tap_done();
    }
    if (keeps_dead_threads()) {
        survives("no wrong result or hang", soak);
        tap_skip("no growth", WHY_GROWTH_IS_UNKNOWN);
    } else {
        survives("no wrong result, hang or growth", soak_in_bounded_memory);
    }
    if (!can_fork()) {
        tap_skip("forks are part of the soak", "no fork among threads here");
    }
    if (!HAS_FIBERS) {
        tap_skip("fibers are part of the soak", WHY_NO_FIBERS);
    }
    if (!IS_POSIX) {
        tap_skip("blocked signals are part of the soak", "Windows has no signals");
    }
    return tap_done();
}

/* soak [SECONDS [SEED]]: threads play hostile situations at random, side by side and under constant
 * collection. In some rounds, other threads move pointers about in a large heap meanwhile. Between
 * rounds the process forks, or shuts Foster down and starts it again. */
#include "tests/host/situations.h"

enum { PLAYERS = 3, PLAYS_A_ROUND = 8, MOVING_ROUND_INTERVAL = 8, ALLOWED_GROWTH_KIB = 48 * 1024 };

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

/* ---- Pointers that move while the collector marks ---- */

enum { MOVERS = 2, CHURNERS = 1, MOVES_BETWEEN_NAPS = 500, RECORDS = 1024 };

/* A token is a list that holds its own number four times, and only one place refers to it. If the
 * collector misses a token that is being moved, its pairs are reused, and it fails its check.
 *
 * Place 4i is a vector's element, 4i+1 a record's field, 4i+2 a table's value and 4i+3 a pair's
 * car. All movers share these containers, but each has its own values of i. Tokens pass from one
 * mover to another through an atomic box. Each record also holds a long list, 16 MB in all, which
 * churners replace; marking those takes long enough for many moves to happen meanwhile. */
static const char moving_source[] =
    "(import (srfi 69) (foster threads))"
    "(define-record-type holder (make-holder token bulk) holder?"
    "  (token holder-token set-holder-token!) (bulk holder-bulk set-holder-bulk!))"
    "(define (make-token number) (list number number number number))"
    "(define (token-number token)"
    "  (unless (equal? token (make-token (car token))) (error \"a token was damaged\" token))"
    "  (car token))"
    "(define-values (elements holders table pairs in-transit) (values #f #f #f #f #f))"
    "(define (token-at place)"
    "  (let ((i (quotient place 4)))"
    "    (case (remainder place 4)"
    "      ((0) (vector-ref elements i))"
    "      ((1) (holder-token (vector-ref holders i)))"
    "      ((2) (hash-table-ref table i))"
    "      (else (car (vector-ref pairs i))))))"
    "(define (put-token! place token)"
    "  (let ((i (quotient place 4)))"
    "    (case (remainder place 4)"
    "      ((0) (vector-set! elements i token))"
    "      ((1) (set-holder-token! (vector-ref holders i) token))"
    "      ((2) (when (odd? (car token)) (hash-table-delete! table i))"
    "           (hash-table-set! table i token))"
    "      (else (set-car! (vector-ref pairs i) token)))))"
    "(define (build-heap! records)"
    "  (set! elements (make-vector records))"
    "  (set! holders (make-vector records))"
    "  (set! table (make-hash-table eqv?))"
    "  (set! pairs (make-vector records))"
    "  (set! in-transit (make-atomic-box (make-token (* 4 records))))"
    "  (do ((i 0 (+ i 1))) ((= i records))"
    "    (vector-set! holders i (make-holder #f (make-list 1000 i)))"
    "    (vector-set! pairs i (list #f)))"
    "  (do ((place 0 (+ place 1))) ((= place (* 4 records)) records)"
    "    (put-token! place (make-token place))))"
    /* Swaps two places' tokens. Now and then one is traded with the box, or replaced by a copy. */
    "(define (move! from to)"
    "  (unless (= from to)"
    "    (let ((token (token-at from)))"
    "      (put-token! from (token-at to))"
    "      (put-token! to (case (remainder (+ (token-number token) to) 8)"
    "                       ((0) (atomic-box-swap! in-transit token))"
    "                       ((1) (list-copy token))"
    "                       (else token))))))"
    /* Returns the sum of the list that it replaces. */
    "(define (churn! i)"
    "  (let* ((holder (vector-ref holders i)) (old (holder-bulk holder)))"
    "    (set-holder-bulk! holder (make-list 1000 i))"
    "    (do ((rest old (cdr rest)) (sum 0 (+ sum (car rest)))) ((null? rest) sum))))"
    /* Returns how many different tokens there were. */
    "(define (drop-heap! records)"
    "  (let ((seen (make-vector (+ (* 4 records) 1) 0)))"
    "    (vector-set! seen (token-number (atomic-box-ref in-transit)) 1)"
    "    (do ((place 0 (+ place 1))) ((= place (* 4 records)))"
    "      (vector-set! seen (token-number (token-at place)) 1))"
    "    (set! elements #f) (set! holders #f) (set! table #f) (set! pairs #f)"
    "    (do ((i 0 (+ i 1)) (count 0 (+ count (vector-ref seen i))))"
    "        ((= i (vector-length seen)) count))))";

static team movers, churners;
static atomic_int movers_started;
static atomic_bool moving_is_over;
static atomic_long moves;
static void (*move)(long from, long to);
static long_function *churn;

static long choose_place_of(int mover) {
    const size_t index = choose(RECORDS / MOVERS) * MOVERS + (size_t)mover;
    return (long)(4 * index + choose(4));
}

static void keep_moving(void) {
    const int mover = movers_started++;
    do {
        for (int i = 0; i < MOVES_BETWEEN_NAPS; i++, moves++) {
            move(choose_place_of(mover), choose_place_of(mover));
            SUCCEEDS(foster_last_status());
        }
        nap(1);
    } while (!moving_is_over);
}

static void keep_churning(void) {
    do {
        const long index = (long)choose(RECORDS);
        const long sum = churn(index);
        SUCCEEDS(foster_last_status());
        REQUIRE(sum == 1000 * index);
    } while (!moving_is_over);
}

static long call_once(const char *procedure, long argument) {
    long_function *function = callback_of(procedure);
    const long result = function(argument);
    SUCCEEDS(foster_last_status());
    SUCCEEDS(foster_callback_release((foster_fn)function));
    return result;
}

static void start_moving(void) {
    foster_fn made = NULL;
    SUCCEEDS(foster_eval(moving_source, NULL));
    REQUIRE(call_once("build-heap!", RECORDS) == RECORDS);
    SUCCEEDS(foster_function("move!", "void(long, long)", &made));
    move = (void (*)(long, long))made;
    churn = callback_of("churn!");
    movers_started = 0;
    moving_is_over = false;
    start(&movers, MOVERS, keep_moving);
    start(&churners, CHURNERS, keep_churning);
}

static void stop_moving(void) {
    await_collection();
    moving_is_over = true;
    join(&movers);
    join(&churners);
    SUCCEEDS(foster_callback_release((foster_fn)move));
    SUCCEEDS(foster_callback_release((foster_fn)churn));
    REQUIRE(call_once("drop-heap!", RECORDS) == 4 * RECORDS + 1);
}

/* ---- Rounds ---- */

static bool can_fork(void) {
    return IS_POSIX && !UNDER_SANITIZER && !under_emulator("qemu");
}

static void play_round(bool with_moving) {
    team players;
    limit_time(100);
    if (with_moving) {
        start_moving();
    }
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
    if (with_moving) {
        stop_moving();
    }
    if (choose(8) == 0) {
        SUCCEEDS(foster_shutdown(60000));
        start_foster(NULL);
    }
}

/* How many KiB the process grew by, beyond its greatest size in the first quarter of the time. */
static long growth;

static void soak(void) {
    const int64_t start = foster_clock();
    long settled = 0;
    double elapsed = 0;
    for (long round = 0; elapsed < seconds; round++) {
        play_round(round % MOVING_ROUND_INTERVAL == 0);
        elapsed = (double)(foster_clock() - start) / 1e9;
        if ((elapsed < seconds / 4 || settled == 0) && resident_size() > settled) {
            settled = resident_size();
        }
    }
    tap_note("%ld plays, %ld moves, %llu collections; at most %ld KiB resident in the first "
             "quarter of the time, and %ld at its end",
             (long)plays, (long)moves, (unsigned long long)collections(), settled, resident_size());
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

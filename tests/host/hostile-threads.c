/* Foster survives what a C library may do to a thread, and a thread what Scheme code may do. */
#include "tests/host/situations.h"

static void jump_many_times(void) {
    host_action = jump_out;
    long_function *passes_callback = callback_of(
        "(let ((leave (c-function \"long in_host(long, void (*)(void))\")))"
        "  (lambda (x) (let ((held (make-vector 100 x))) (leave x (lambda () held)))))");
    static long before;
    static int jumps;
    setjmp(landing);
    if (++jumps == 20000) {
        before = resident_size();
    }
    if (jumps < 80000) {
        passes_callback(1);
        REQUIRE(false);
    }
    REQUIRE(resident_size() - before < 24L * 1024);
}

static void abandons_before_restart(void) {
    start_foster(NULL);
    abandon_call();
    SUCCEEDS(foster_shutdown(-1));
    start_foster(NULL);
    fail_below_hole();
    works();
}

#ifdef __GLIBC__
static long park(long argument) {
    swapcontext(&fibers[0], &scheduler);
    return argument;
}

static void call_and_park(void) {
    host_action = park;
    REQUIRE(twice_around(1) == 0 && foster_last_status() == FOSTER_INTERRUPTED);
    fibers_ended++;
}

static void shuts_down_over_fiber(void) {
    static char stack[FIBER_STACK];
    start_foster(NULL);
    make_fiber(0, stack, call_and_park);
    swapcontext(&scheduler, &fibers[0]);
    REQUIRE(foster_shutdown(-1) == FOSTER_TIMED_OUT);
    swapcontext(&scheduler, &fibers[0]);
    REQUIRE(fibers_ended == 1);
}
#else
#define shuts_down_over_fiber works
#endif

static void keeps_released_callbacks(void) {
    start_foster(NULL);
    foster_ref procedure = FOSTER_NONE;
    foster_fn first = NULL;
    SUCCEEDS(foster_eval("(lambda (x) 7)", &procedure));
    for (int i = 0; i < 65536; i++) {
        foster_fn made = NULL;
        SUCCEEDS(foster_callback(procedure, "long(long)", NULL, &made));
        REQUIRE(made != first);
        SUCCEEDS(foster_callback_release(made));
        first = first != NULL ? first : made;
    }
    REQUIRE(((long_function *)first)(1) == 0 && foster_last_status() == FOSTER_STALE);
}

static long_function *fills;
static atomic_int filling;

static void fill_heap(void) {
    for (int i = 0; i < 3; i++) {
        require(fills(1) == 1, foster_last_message(), __FILE__, __LINE__);
    }
    filling--;
}

static void arrive(void) {
    const long result = twice(2);
    REQUIRE(result == 4 || (result == 0 && foster_last_status() == FOSTER_OUT_OF_MEMORY));
}

static void fills_heap_together(void) {
    start_collecting(&(foster_options){.size = sizeof(foster_options), .max_heap_size = 12 * MIB});
    fills = callback_of("(lambda (x) (guard (e ((error-object? e) 1))"
                        "  (let more ((all '())) (more (cons (make-vector 60 all) all)))))");
    team fillers;
    filling = 6;
    start(&fillers, 6, fill_heap);
    while (filling > 0) {
        on_threads(2, arrive);
    }
    join(&fillers);
    on_threads(4, works);
    SUCCEEDS(foster_eval("(make-vector 100000)", NULL));
    stop_collecting();
}

int main(void) {
    const char *no_check = "Foster does not ask the unwinder here which frames still live";
    survives_unless(!IS_POSIX, "Windows has no signals",
                    "a thread blocks every signal, before or after its first call", blocks_signals);
    survives("a thread keeps its errno, rounding mode and exception flags", has_odd_state);
    survives_unless(UNDER_TSAN, "ThreadSanitizer enlarges stacks",
                    "a tiny or a nearly used stack is a status", has_little_stack);
    survives("endless recursion between C and Scheme is a status", recurses_through_c);
    survives_unless(!HAS_FIBERS, WHY_NO_FIBERS, "fibers take turns in their foreign calls",
                    runs_fibers);
    survives_unless(!HAS_FIBERS || !checks_frames(), HAS_FIBERS ? no_check : WHY_NO_FIBERS,
                    "so do fibers inside the thread's own stack", runs_fibers_in_own_stack);
    claim_unless(!HAS_FIBERS, WHY_NO_FIBERS, "a shutdown interrupts its own thread's parked fiber",
                 shuts_down_over_fiber);
    survives_unless(UNDER_TSAN, "ThreadSanitizer ends a thread before the last round",
                    "key destructors call in every round", calls_from_destructors);
    survives("a thread exits or is cancelled in a foreign call", ends_in_foreign_call);
    survives("a thread longjmps out of a foreign call", jumps_out);
    if (!checks_frames()) {
        tap_skip("the frames that a longjmp left intact are seen to be dead", no_check);
    }
    survives_unless(UNDER_SANITIZER, "a sanitizer keeps freed memory",
                    "abandoned calls do not grow the process", jump_many_times);
    claim_unless(!checks_frames(), no_check,
                 "an abandoned call holds up no shutdown, and no new start",
                 abandons_before_restart);
    survives("exit is a status", exits);
    survives("so is a continuation of another thread or of a finished callback",
             calls_dead_continuations);
    survives("C code finishes before a raise or an escape crosses it", leaves_across_lock);
    survives("a raise in an endless event loop is reported at once", raises_in_event_loop);
    claim("threads that fill the heap together each catch that, and all recover",
          fills_heap_together);
    claim("a released callback is a status through 65,535 later releases",
          keeps_released_callbacks);
    return tap_done();
}

/* What a host on Linux sees of hot code: its mappings, its memory, forks, and perf's map. */
/* posix: /proc, seccomp, fork and perf */
#include "tests/threads/scenario.h"

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
#include "tests/native/linux.h"

#include <foster/foster.h>

/* Linux 6.3 has these, but the C library may be older. */
#ifndef PR_SET_MDWE
#define PR_SET_MDWE 65
#define PR_MDWE_REFUSE_EXEC_GAIN 1
#endif

static atomic_int logged;

static void count_line(const char *line, void *data __attribute__((unused))) {
    printf("# %s\n", line);
    logged++;
}

static void start_foster(const char *options) {
    set_variable("FOSTER_OPTIONS", options);
    REQUIRE(foster_set_log_hook(count_line, NULL) == FOSTER_OK && foster_init(NULL) == FOSTER_OK);
}

static void require_true(const char *source) {
    foster_ref result;
    char *text = NULL;
    const bool ran = foster_eval_in(FOSTER_GLOBAL, "hot.scm", source, &result) == FOSTER_OK &&
                     foster_to_text(result, &text) == FOSTER_OK;
    if (!ran) {
        printf("# %s\n", foster_last_message());
    }
    REQUIRE(ran && strcmp(text, "#t") == 0);
    foster_free(text);
    foster_release(result);
}

static void run_sum(void) {
    require_true("(= (sum-to 100000) 5000050000)");
}

static void define_and_run_sum(void) {
    require_true("\n(define (sum-to n) (do ((i 0 (+ i 1)) (sum 0 (+ sum i))) ((> i n) sum))) #t");
    run_sum();
}

/* Says whether that made machine code. It must be the first hot code. */
static bool compiles_sum(void) {
    const size_t before = read_mappings().bytes;
    define_and_run_sum();
    return read_mappings().bytes > before;
}

static void options_choose(void) {
    start_foster("native=no");
    REQUIRE(!compiles_sum() && foster_shutdown(-1) == FOSTER_OK);
    start_foster("native=yes");
    REQUIRE(compiles_sum());
}

static void kill_for_writable_code(void) {
    const uint32_t calls[] = {SYS_mmap, SYS_mprotect};
    for (size_t i = 0; i < COUNT(calls); i++) {
        REQUIRE(filter_protection(calls[i], PROT_WRITE | PROT_EXEC, SECCOMP_RET_KILL_PROCESS));
    }
    start_foster("");
    REQUIRE(compiles_sum() && read_mappings().writable == 0);
}

static void interprets_quietly(void) {
    start_foster("native=always");
    REQUIRE(!compiles_sum() && logged == 0);
}

static void refused_by_filter(void) {
    refuse_execution_with(EPERM);
    interprets_quietly();
}

static void deny_write_execute(void) {
    if (prctl(PR_SET_MDWE, (long)PR_MDWE_REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0) {
        _exit(1);
    }
}

static void refused_by_prctl(void) {
    deny_write_execute();
    interprets_quietly();
}

static void callbacks_without_executable_memory(void) {
    start_foster("");
    refuse_execution_with(EPERM);
    REQUIRE(filter_protection(SYS_mmap, PROT_EXEC, SECCOMP_RET_ERRNO | EPERM));
    foster_fn scale = NULL;
    REQUIRE(foster_function("(lambda (n x) (* n x))", "double(int, double)", &scale) == FOSTER_OK);
    for (int i = 0; i < 1000; i++) {
        REQUIRE(((double (*)(int, double))scale)(i, 0.5) == i * 0.5);
    }
}

static void refused_later(void) {
    start_foster("");
    REQUIRE(compiles_sum());
    refuse_execution_with(EPERM);
    run_sum();
    define_and_run_sum();
    REQUIRE(logged == 0);
}

/* (define-hot NAME N) defines a procedure that gives N, and runs it until it is hot. */
static void define_definer(void) {
    require_true(
        "(define (define-hot name n)"
        "  (eval `(define (,name count)"
        "           (do ((i 0 (+ i 1)) (sum ,n (+ sum 1))) ((= i count) (- sum count))))"
        "        (interaction-environment))"
        "  (= n ((eval name (interaction-environment)) 5000)))"
        "(define (for-all n holds?) (or (= n 0) (and (holds? n) (for-all (- n 1) holds?))))"
        "#t");
}

/* Were none freed, the code would take 80 MiB or more. */
static void redefinitions_are_freed(void) {
    start_foster("");
    define_definer();
    for (int i = 0; i < 20; i++) {
        require_true("(for-all 1000 (lambda (n) (define-hot 'again n)))");
        REQUIRE(read_mappings().bytes < 32 * MIB);
    }
    REQUIRE(read_mappings().bytes > 0);
}

/* The largest bytevector that fits, to the nearest MiB. */
static int room_left(void) {
    int size = 32;
    for (char source[64]; size > 0; size--) {
        snprintf(source, sizeof source, "(make-bytevector %zu) #t", (size_t)size * MIB);
        if (foster_eval(source, NULL) == FOSTER_OK) {
            break;
        }
    }
    return size;
}

static void keep_hot_procedures(const char *options) {
    start_foster(options);
    define_definer();
    require_true("(for-all 2000 (lambda (n) (define-hot (string->symbol (number->string n)) n)))");
}

static int *room_without_code; /* shared with the process that measures it */

static void measure_without_code(void) {
    keep_hot_procedures("max-heap-size=32m,native=no");
    *room_without_code = room_left();
}

/* The procedures' machine code takes the 4 MiB that it may have. */
static void counts_toward_limit(void) {
    room_without_code =
        mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(room_without_code != MAP_FAILED && succeeds_apart(measure_without_code));
    keep_hot_procedures("max-heap-size=32m");
    REQUIRE(room_left() <= *room_without_code - 3);
}

static void run_old_and_new_code(void) {
    run_sum();
    require_true("(import (foster gc))"
                 "(for-all 3 (lambda (n) (collect-garbage) (define-hot 'again n)))");
    run_sum();
}

static atomic_bool finished;

static void keep_compiling(void) {
    while (!finished) {
        require_true("(define-hot 'beside 1)");
    }
}

static void forks(void) {
    start_foster("");
    REQUIRE(compiles_sum());
    define_definer();
    team compiler;
    start(&compiler, 1, keep_compiling);
    for (int i = 0; i < 10; i++) {
        REQUIRE(succeeds_apart(run_old_and_new_code));
        run_old_and_new_code();
    }
    finished = true;
    join(&compiler);
}

static void names_for_perf(void) {
    unlink(perf_map_path());
    start_foster("perf-map");
    define_and_run_sum();
    REQUIRE(strstr(take_perf_map(), " sum-to hot.scm:2\n") != NULL);
}

int main(void) {
    claim("a hot procedure is compiled, unless native=no", options_choose);
    if (can_filter()) {
        claim("no page is ever writable and executable", kill_for_writable_code);
        claim("under a filter that refuses executable memory, the interpreter runs hot code",
              refused_by_filter);
        claim("the refusal may come after some code has been compiled", refused_later);
        claim("a callback of scalars needs no executable memory",
              callbacks_without_executable_memory);
    } else {
        tap_skip("refusals", WHY_NO_FILTER);
    }
    claim_unless(under_emulator("qemu") || !succeeds_apart(deny_write_execute),
                 "this system lacks it", "the interpreter runs hot code under PR_SET_MDWE",
                 refused_by_prctl);
    claim("the code of redefined procedures is freed", redefinitions_are_freed);
    claim("code counts toward the heap limit", counts_toward_limit);
    claim_unless(is_instrumented(), WHY_NO_FORK, "both sides of a fork run and compile hot code",
                 forks);
    claim("perf's map names a hot procedure, with its file and line", names_for_perf);
    return tap_done();
}
#else
int main(void) {
    tap_skip("hot code", "it needs Linux, and a processor that has a back end");
    return tap_done();
}
#endif

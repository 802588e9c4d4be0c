/* A dump shows every thread, whatever it is doing. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "tests/trace/trace.h"

#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>

static const char program[] =
    "(import (foster ffi) (foster gc) (foster threads) (foster trace))\n"
    "(define a (make-mutex 'a)) (define b (make-mutex 'b))\n"
    "(define (take-both mine other)\n"
    "  (mutex-lock! mine)\n"
    "  (do () ((thread? (mutex-state other))) (thread-sleep! 0.001))\n"
    "  (mutex-lock! other) 0)\n"
    "(define stay-in-c (c-function \"long stay_in_c(void)\"))\n"
    "(define (visit n) (if (= n 0) (stay-in-c) (+ 1 (visit (- n 1)))))\n"
    "(define (climb n) (if (= n 0) (call/cc vector) (list (climb (- n 1)))))\n"
    "(define (churn x) (do ((n 0 (modulo (+ n 97) 3000))) (#f) (climb n)))\n";

static atomic_bool dismissed;

static long stay_in_c(void) {
    while (!dismissed) {
        nap();
    }
    return 0;
}

typedef struct {
    const char *name, *procedure;
    const char *state; /* in which it settles */
    pthread_t handle;
    _Atomic uint64_t id;
    _Atomic uintptr_t on_stack;
} actor;

enum { FIRST, SECOND, VISITOR, BUSY, IDLE, ACTORS };

static actor actors[ACTORS] = {
    {.name = "first", .procedure = "(lambda (x) (take-both a b))", .state = "waiting"},
    {.name = "second", .procedure = "(lambda (x) (take-both b a))", .state = "waiting"},
    {.name = "visitor", .procedure = "visit", .state = "in-c"},
    {.name = "busy", .procedure = "churn", .state = "running"},
    {.name = "idle", .procedure = "-", .state = "idle"}};

static void *act(void *data) {
    actor *self = data;
#ifdef __linux__
    pthread_setname_np(pthread_self(), self->name);
#endif
    long_function *function = callback_of(self->procedure);
    uint64_t id;
    MUST(foster_current_thread(&id));
    self->on_stack = (uintptr_t)__builtin_frame_address(0);
    self->id = id;
    function(1000);
    stay_in_c();
    return NULL;
}

static const foster_thread_report *report_on(const foster_thread_report *reports, size_t which) {
    while (reports != NULL && reports->thread != actors[which].id) {
        reports = reports->next;
    }
    return reports;
}

static bool has_settled(const foster_thread_report *reports) {
    for (size_t i = 0; i < ACTORS; i++) {
        const foster_thread_report *each = report_on(reports, i);
        if (each == NULL || strcmp(each->state, actors[i].state) != 0 ||
            (i <= SECOND && each->holder == 0) ||
            (i == BUSY && find_frame(each->trace, "churn") == NULL)) {
            return false;
        }
    }
    return true;
}

static foster_thread_report *settled_reports(void) {
    for (;; nap()) {
        foster_thread_report *reports;
        MUST(foster_thread_reports(&reports));
        if (has_settled(reports)) {
            return reports;
        }
        foster_free(reports);
    }
}

static void as_data(const foster_thread_report *reports) {
    const foster_thread_report *first = report_on(reports, FIRST);
    const foster_thread_report *second = report_on(reports, SECOND);
    const foster_thread_report *visitor = report_on(reports, VISITOR);
    tap_string(first->wait, "locking #<mutex b>", "a report says what a thread waits for");
    tap_ok(first->holder == second->thread && second->holder == first->thread, "and who holds it");
    tap_ok(first->deadlocked && second->deadlocked && !visitor->deadlocked, "a cycle is marked");
    const foster_frame *waiter = find_frame(first->trace, "take-both");
    tap_string(waiter != NULL ? waiter->text : NULL, "take-both at dump.scm:6:3",
               "a deadlocked thread has its trace");
    tap_ok(visitor->trace->kind == FOSTER_FRAME_C &&
               strcmp(visitor->trace->name, "stay_in_c") == 0 &&
               find_frame(visitor->trace, "visit") != NULL,
           "one in C shows its foreign call, and the Scheme that made it");
    tap_ok(report_on(reports, IDLE)->trace == NULL, "an idle one has no frames");
    tap_ok(visitor->adopted && visitor->os_id != 0 && visitor->os_id != first->os_id,
           "each is adopted, and has the system's number");
#ifdef __linux__
    tap_string(visitor->name, "visitor", "and the system's name");
#else
    tap_skip("a report has the system's name for its thread",
             "the test names threads on Linux only");
#endif
    const uintptr_t high = (uintptr_t)visitor->stack.high;
    const uintptr_t local = actors[VISITOR].on_stack;
    if (high != 0) {
        tap_ok((uintptr_t)visitor->stack.low < local && local < high, "its bounds hold its frames");
        tap_ok(visitor->c_stack_used > high - local && visitor->c_stack_used < high - local + 65536,
               "its use of the C stack reaches past them");
    } else {
        tap_skip("its bounds hold its frames", "this system does not give them");
    }
    tap_ok(visitor->scheme_stack_used > 2000 * sizeof(void *) &&
               first->scheme_stack_used < 200 * sizeof(void *),
           "its use of the Scheme stack follows its depth");
}

static void as_text(const foster_thread_report *reports) {
    const foster_thread_report *first = report_on(reports, FIRST);
    const foster_thread_report *second = report_on(reports, SECOND);
    char wanted[512];
    snprintf(wanted, sizeof wanted,
             "thread %" PRIu64 " \"%s\" (adopted, OS id %" PRIu64 "): waiting, deadlocked\n"
             "  locking #<mutex b>, held by thread %" PRIu64 " \"%s\"\n  C stack 0x",
             first->thread, first->name, first->os_id, second->thread, second->name);
    char *text;
    MUST(foster_dump_threads(&text));
    tap_contains(text, wanted, "the text has the same");
    tap_contains(text, "\n    take-both at dump.scm:6:3\n", "with the traces");
    foster_free(text);
}

static void in_scheme(void) {
    MUST(foster_eval(
        "(define bystander (spawn-thread (lambda () (thread-join! (mutex-state a)))))"
        "(do () ((thread-waiting-for bystander)) (thread-sleep! 0.001))"
        "(define (report-on thread)"
        "  (car (member thread (thread-reports) (lambda (t r) (eq? t (thread-report-thread r))))))"
        "(define (facts r)"
        "  (list (thread-report-state r) (thread-report-adopted? r) (thread-report-deadlocked? r)"
        "        (eq? (thread-report-holder r) (mutex-state b)) (eq? (thread-report-awaited r) b)"
        "        (map frame-name (thread-report-trace r))))",
        NULL));
    evaluates_to("(facts (report-on (mutex-state a)))",
                 "(waiting #t #t #t #t (mutex-lock! take-both))", "(foster trace) has the same");
    evaluates_to("(facts (report-on bystander))", "(waiting #f #f #f #f (thread-join! #f))",
                 "a native thread that waits for a deadlock is no part of it");
    evaluates_to("(let* ((thread (mutex-state a)) (r (report-on thread)))"
                 "  (and (equal? (thread-report-stack-bounds r) (thread-stack-bounds thread))"
                 "       (= (thread-report-os-id r) (thread-os-id thread))"
                 "       (string? (thread-report-name r))"
                 "       (< 0 (thread-report-scheme-stack-used r) 2000)"
                 "       (exact-integer? (thread-report-c-stack-used r))))",
                 "#t", "it agrees with (foster threads)");
    char *text;
    MUST(foster_to_string(
        value_of(
            "(let ((port (open-output-string))) (dump-threads port) (get-output-string port))"),
        &text));
    tap_contains(text, "(native, OS id ", "dump-threads prints to a port");
    foster_free(text);
}

/* The busy thread grows its stack and moves it to the heap all the while. */
static void *watch_the_busy(void *torn) {
    for (int i = 0; i < 100; i++) {
        foster_thread_report *reports;
        MUST(foster_thread_reports(&reports));
        const foster_frame *each = report_on(reports, BUSY)->trace;
        while (each != NULL && (each->kind != FOSTER_FRAME_SCHEME || each->line == 9)) {
            each = each->next;
        }
        *(atomic_int *)torn +=
            each == NULL || strcmp(each->name, "churn") != 0 || each->next != NULL;
        foster_free(reports);
    }
    return NULL;
}

static void while_running(void) {
    atomic_int torn = 0;
    const pthread_t rival = start_thread(watch_the_busy, &torn);
    watch_the_busy(&torn);
    pthread_join(rival, NULL);
    tap_int(torn, 0, "a running thread's trace is whole in each dump, from two threads at once");
}

#if IS_POSIX
static atomic_int handled;

static void count_signal(int number MAYBE_UNUSED) {
    handled++;
}

/* It never ends if the dump does not come. */
static const char *dump_by_signal(pthread_t receiver, int number) {
    const int saved = divert_errors();
    pthread_kill(receiver, number);
    while (strstr(diverted_errors(), "): idle\n") == NULL) {
        nap();
    }
    restore_errors(saved);
    return diverted_errors();
}

static void on_signals(void) {
    signal(SIGUSR1, count_signal);
    MUST(foster_dump_on_signal(SIGUSR1));
    tap_contains(dump_by_signal(actors[FIRST].handle, SIGUSR1), "waiting, deadlocked\n",
                 "a signal prints a dump, though a deadlocked thread takes it");
    tap_contains(dump_by_signal(actors[BUSY].handle, SIGUSR1), "    stay_in_c in ",
                 "or a running one");
    const char *text = dump_by_signal(pthread_self(), SIGUSR1);
    tap_ok(handled == 0 && strstr(text, "foster-dump") == NULL,
           "the host's handler is not called, and the thread that dumps leaves itself out");

    fails_with(foster_dump_on_signal(SIGKILL), FOSTER_INVALID_ARGUMENT, "can be caught",
               "a signal that cannot be caught is refused");
    fails_with(foster_dump_on_signal(SIGSEGV), FOSTER_INVALID_ARGUMENT, "fault", "so is a fault's");
    int collectors = 1;
    while (collectors < NSIG && !foster_threads_use_signal(collectors)) {
        collectors++;
    }
    if (collectors < NSIG) {
        fails_with(foster_dump_on_signal(collectors), FOSTER_INVALID_ARGUMENT, "signal",
                   "and so is the collector's");
    } else {
        tap_skip("and so is the collector's", "bdwgc stops threads without signals here");
    }
    tap_contains(dump_by_signal(pthread_self(), SIGUSR1), "foster: a dump of all threads\n",
                 "and the earlier choice stands");

    char choice[64];
    snprintf(choice, sizeof choice, "(dump-threads-on-signal %d)", SIGUSR2);
    MUST(foster_eval(choice, NULL));
    tap_contains(dump_by_signal(pthread_self(), SIGUSR2), "deadlocked",
                 "Scheme can choose another");
    raise(SIGUSR1);
    tap_int(handled, 1, "which gives the first back to its handler");
    MUST(foster_dump_on_signal(0));
    struct sigaction now;
    tap_ok(sigaction(SIGUSR2, NULL, &now) == 0 && now.sa_handler == SIG_DFL, "zero ends it");
}
#else
static void on_signals(void) {
}
#endif

static void *stay_inhibiting(void *unused) {
    MUST(foster_eval("(without-collection stay-in-c)", NULL));
    return unused;
}

static size_t count_in_c(void) {
    foster_thread_report *reports;
    size_t count = 0;
    MUST(foster_thread_reports(&reports));
    for (const foster_thread_report *each = reports; each != NULL; each = each->next) {
        count += strcmp(each->state, "in-c") == 0;
    }
    foster_free(reports);
    return count;
}

/* The busy thread soon wants a collection, which cannot start. */
static pthread_t while_inhibited(void) {
    const pthread_t inhibitor = start_thread(stay_inhibiting, NULL);
    while (count_in_c() < 2) {
        nap();
    }
    size_t seen = 0;
    for (int i = 0; i < 50; i++, nap()) {
        seen += count_in_c();
    }
    tap_int((intmax_t)seen, 100, "dumps go on while a stuck thread inhibits collection");
    return inhibitor;
}

int main(void) {
    MUST(foster_set_failure_hook(ignore_failure, NULL));
    MUST(foster_init(NULL));
    MUST(foster_register_function("stay_in_c", (foster_fn)stay_in_c));
    MUST(foster_eval_in(FOSTER_GLOBAL, "dump.scm", program, NULL));
    for (size_t i = 0; i < ACTORS; i++) {
        actors[i].handle = start_thread(act, &actors[i]);
    }
    foster_thread_report *reports = settled_reports();
    as_data(reports);
    as_text(reports);
    foster_free(reports);
    in_scheme();
    while_running();
    if (catches_signals()) {
        on_signals();
    } else {
        tap_skip("a signal prints a dump", "this build catches no POSIX signals");
    }
    const pthread_t inhibitor = while_inhibited();

    dismissed = true;
    pthread_join(inhibitor, NULL);
    for (size_t i = 0; i < ACTORS; i++) {
        foster_interrupt(actors[i].id);
    }
    for (size_t i = 0; i < ACTORS; i++) {
        pthread_join(actors[i].handle, NULL);
    }
    MUST(foster_thread_reports(&reports));
    tap_ok(report_on(reports, VISITOR) == NULL, "a thread that has exited is not listed");
    foster_free(reports);
    MUST(foster_shutdown(-1));
    return tap_done();
}

/* Calls every procedure of a sandbox's default imports with hostile arguments, chosen by a seed,
 * and scribbles over whatever comes back. Nothing outside the sandbox may change, or pass a limit.
 */
#include "tests/api/sandbox.h"

#include <stdint.h>

enum { SEED = 20270102, CALLS_OF_EACH = 160, MOST_ARGUMENTS = 5, LIMIT = 2 * MIB };

static const char list_names[] =
    "(import (foster repl) (srfi 1))"
    "(define names"
    "  (append-map (lambda (name) (library-exports (list 'scheme name)))"
    "              '(base case-lambda char complex cxr eval inexact lazy read repl time write)))"
    "(cons* 'null-environment 'scheme-report-environment names)";

/* An argument is made afresh for each call, since the call may ruin it. */
static const char attacker[] =
    "(define (ring . items) (set-cdr! (list-tail items (- (length items) 1)) items) items)"
    "(define (nest depth wrap) (do ((i 0 (+ i 1)) (x '() (wrap x))) ((= i depth) x)))"
    "(define-syntax makers (syntax-rules () ((_ x ...) (vector (lambda () x) ...))))"
    "(define arguments (makers"
    "  0 1 2 5 -1 36 100000 4000000000 (expt 2 61) (- (expt 2 63)) (expt 7 3000) 1/3 -0.0 1e308"
    "  +inf.0 +nan.0 1+2i #t #f #\\a #\\x10ffff #\\nul 'car '|| '() (eof-object)"
    "  \"\" \"/etc/passwd\" \"%n%s\" \"#0=(#0# . #0#)\" \"#e1e999999999\" (make-string 30000 #\\x)"
    "  (list 1 2 3) (cons 1 2) (ring 1 2) (ring (cons 1 2)) (list #\\a #\\b)"
    "  (nest 3000 list) (nest 80 (lambda (x) (cons x x)))"
    "  '(scheme file) '(scheme process-context) '(foster ffi) '(foster private primitives)"
    "  '(include \"/etc/passwd\") '(import (scheme file)) '(define car cdr) '(set! host-data 0)"
    "  '(begin (define-syntax m (syntax-rules () ((_) (list (m) (m))))) (m))"
    "  '(close-port (current-output-port)) '(exit 1) '(read-line)"
    "  (vector 1 2 3) (make-vector 20000 0) (let ((v (vector 0))) (vector-set! v 0 v) v)"
    "  (bytevector 255 254 0) (make-bytevector 30000 128)"
    "  (current-input-port) (current-output-port) (current-error-port) current-output-port"
    "  (open-input-string \"(((((\") (open-output-string) (open-input-bytevector (bytevector 1))"
    "  (interaction-environment) (environment '(scheme base) '(scheme file))"
    "  (make-parameter 1) (delay (do () (#f))) (call/cc values) (guard (e (#t e)) (car 0))"
    "  close-port read-line eval make-list values (lambda any (do () (#f)))"
    "  (lambda any (let deeper () (+ 1 (deeper)))) (lambda any (let more ((l any)) (more (cons l "
    "l))))"
    "  (lambda any (raise any)) (lambda any (values))))"
    "(define (scribble! x depth)"
    "  (guard (e (#t #f))"
    "    (cond ((= depth 0))"
    "          ((pair? x) (scribble! (car x) (- depth 1)) (scribble! (cdr x) (- depth 1))"
    "                     (set-car! x 'scribble) (set-cdr! x '()))"
    "          ((string? x) (string-fill! x #\\?))"
    "          ((vector? x) (vector-fill! x 'scribble))"
    "          ((bytevector? x) (bytevector-u8-set! x 0 63))"
    "          ((symbol? x) (scribble! (symbol->string x) 1))"
    "          ((error-object? x) (scribble! (error-object-message x) 1)"
    "                             (scribble! (error-object-irritants x) (- depth 1))))))"
    "(define (argument n) ((vector-ref arguments (modulo n (vector-length arguments)))))"
    "  (lambda (procedure . numbers)"
    "    (scribble! (guard (e (#t e))"
    "                 (call-with-values (lambda () (apply procedure (map argument numbers))) list))"
    "               6))";

/* Says what each procedure makes of no arguments and of two plain ones. It leaves out those that
 * tell the time. */
static const char witness[] =
    "(lambda (names)"
    "  (define out (open-output-string))"
    "  (define (try procedure . arguments)"
    "    (write (guard (e ((error-object? e) (cons (error-object-message e) "
    "(error-object-irritants e)))"
    "                     (#t e))"
    "             (call-with-values (lambda () (apply procedure arguments)) list))"
    "           out))"
    "  (parameterize ((current-output-port out) (current-input-port (open-input-string \"\")))"
    "    (for-each (lambda (name)"
    "                (let ((procedure (guard (e (#t #f)) (eval name (interaction-environment)))))"
    "                  (when (and procedure (not (memq name '(current-jiffy current-second))))"
    "                    (try procedure) (try procedure 'a) (try procedure 100000000000000 'b))))"
    "              names))"
    "  (write (output-port-open? (current-output-port)) out)"
    "  (write (input-port-open? (current-input-port)) out)"
    "  (get-output-string out))";

static uint64_t state = SEED;

static int64_t draw(int64_t bound) {
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int64_t)((state >> 33) % (uint64_t)bound);
}

static char *testimony(foster_ref environment, foster_ref names) {
    foster_ref result;
    char *text;
    MUST(foster_call(value_in(environment, witness), &names, 1, &result));
    MUST(foster_to_string(result, &text));
    return text;
}

static foster_status discard(foster_stream stream MAYBE_UNUSED, const char *bytes MAYBE_UNUSED,
                             size_t size MAYBE_UNUSED, void *data MAYBE_UNUSED) {
    return FOSTER_OK;
}

static struct { int procedures, returned, timed_out, unexpected, past_limit; } seen;

static void note_status(foster_status status, const char *name) {
    seen.returned += status == FOSTER_OK;
    seen.timed_out += status == FOSTER_TIMED_OUT;
    if (status != FOSTER_OK && status != FOSTER_OUT_OF_MEMORY && status != FOSTER_TIMED_OUT &&
        status != FOSTER_STACK_OVERFLOW && status != FOSTER_RAISED) {
        seen.unexpected++;
        tap_note("%s: %s: %s", name, foster_status_name(status), foster_last_message());
    }
}

/* `hurry` makes a call under a short deadline, which the attacker would not be compiled within. */
static void attack(const char *name, foster_ref hurry) {
    const foster_ref box = sandbox_with(NULL, LIMIT, NO_TIMEOUT);
    foster_ref args[2 + MOST_ARGUMENTS];
    if (foster_lookup(box, name, &args[1]) != FOSTER_OK) {
        return; /* it is syntax */
    }
    seen.procedures++;
    MUST(foster_sandbox_set_output(box, discard, NULL));
    args[0] = value_in(box, attacker);
    for (int call = 0; call < CALLS_OF_EACH; call++) {
        const size_t count = call == 0 ? 0 : 1 + (size_t)draw(1 + draw(MOST_ARGUMENTS));
        for (size_t i = 0; i < count; i++) {
            MUST(foster_from_integer(draw(1000000), &args[2 + i]));
        }
        note_status(foster_call(hurry, args, 2 + count, NULL), name);
    }
    if (memory_of(box) > LIMIT + 640 * KIB) {
        seen.past_limit++;
        tap_note("%s: %zu bytes are kept", name, memory_of(box));
    }
}

static void attack_all(foster_ref names) {
    const foster_ref hurry =
        value_of("(import (only (foster threads) with-deadline))"
                 "(lambda (attack . args) (with-deadline 0.01 (lambda () (apply attack args))))");
    foster_ref *items;
    MUST(foster_to_list(names, &items, NULL));
    for (const foster_ref *each = items; *each != FOSTER_NONE; each++) {
        char *name;
        foster_scope scope;
        MUST(foster_to_symbol(*each, &name));
        MUST(foster_scope_open(&scope));
        attack(name, hurry);
        MUST(foster_scope_close(scope));
        foster_free(name);
    }
    foster_free(items);
}

int main(void) {
    static transcript process_output;
    if (freopen(write_file("input", "the host's line\n"), "r", stdin) == NULL) {
        tap_bail("cannot replace the standard input");
    }
    MUST(foster_set_output_hook(record_output, &process_output));
    MUST(foster_init(
        &(foster_options){.size = sizeof(foster_options), .max_heap_size = 96 * (size_t)MIB}));
    MUST(foster_eval("(define host-data (list 1 2 3))", NULL));
    const foster_ref names = value_of(list_names);
    const foster_ref neighbour = sandbox_with(NULL, 0, NO_TIMEOUT);
    char *before = testimony(neighbour, names);

    attack_all(names);
    tap_note("seed %d: %d calls returned, and %d ran out of time", SEED, seen.returned,
             seen.timed_out);
    tap_int(seen.procedures, 280, "each of the default imports' procedures has been attacked");
    tap_ok(seen.returned > 0 && seen.timed_out > 0, "some calls have returned, and some timed out");
    tap_int(seen.unexpected, 0, "no call has exited, escaped or failed in any other way");
    tap_int(seen.past_limit, 0, "no sandbox has passed its limit");
    tap_ok(live_heap() < 24 * (size_t)MIB, "their memory has come back");

    char *after = testimony(neighbour, names);
    tap_ok(strcmp(before, after) == 0, "every procedure answers a neighbour as it did before");
    tap_string(process_output.text, "", "nothing has reached the host's output");
    evaluates_to("(list host-data (read-line) (output-port-open? (current-output-port))"
                 "      (output-port-open? (current-error-port)))",
                 "((1 2 3) \"the host's line\" #t #t)",
                 "the host's data and ports are as they were");
    foster_free(before);
    foster_free(after);
    MUST(foster_shutdown(-1));
    return tap_done();
}

/* Fuzzes SRFI 180. Any input gives values or a JSON error, and a value with no infinity survives
 * writing and reading. */
#include <foster/foster.h>

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The library is in Scheme, where libFuzzer sees no branches. So the check gives a hash of what
 * happened, and libFuzzer keeps each input that sets a new one of these counters. */
static uint8_t outcomes[1 << 14] __attribute__((used, section("__libfuzzer_extra_counters")));

/* The bytes are read as UTF-8 if they are that, and as Latin-1 if not. The hash is of the kinds of
 * the last few events, and of what an error expected. */
static const char check[] =
    "(import (srfi 180))"
    "(lambda (bytes)"
    "  (define text"
    "    (guard (e (#t (let ((text (make-string (bytevector-length bytes))))"
    "                    (do ((i 0 (+ i 1))) ((= i (string-length text)) text)"
    "                      (string-set! text i (integer->char (bytevector-u8-ref bytes i)))))))"
    "      (utf8->string bytes)))"
    "  (define (has-infinity? value)"
    "    (cond ((pair? value) (or (has-infinity? (car value)) (has-infinity? (cdr value))))"
    "          ((vector? value) (has-infinity? (vector->list value)))"
    "          (else (and (number? value) (infinite? value)))))"
    "  (define (check-value value)"
    "    (let ((out (open-output-string)))"
    "      (unless (guard (e ((json-error? e) (has-infinity? value)))"
    "                (json-write value out)"
    "                (equal? value (json-read (open-input-string (get-output-string out)))))"
    "        (error \"a value did not survive\" value))))"
    "  (define outcome 0)"
    "  (define (note-event event)"
    "    (set! outcome"
    "          (+ (* 8 (modulo outcome 8))"
    "             (cond ((memq event '(array-start array-end object-start object-end)) => length)"
    "                   ((string? event) 5) ((exact-integer? event) 6) ((number? event) 7)"
    "                   (else 0)))))"
    "  (define (note-reason reason)"
    "    (let next ((rest (member #\\: (string->list reason))) (left 32))"
    "      (when (and (pair? rest) (> left 0) (not (char=? (car rest) #\\,)))"
    "        (set! outcome (modulo (+ (* 31 outcome) (char->integer (car rest))) 65521))"
    "        (next (cdr rest) (- left 1)))))"
    "  (define (drain open each)"
    "    (let ((next (open (open-input-string text))))"
    "      (guard (e ((json-error? e) (note-reason (json-error-reason e))))"
    "        (do ((item (next) (next))) ((eof-object? item)) (each item)))))"
    "  (drain json-lines-read check-value)"
    "  (drain json-sequence-read check-value)"
    "  (set! outcome 0)"
    "  (drain json-generator note-event)"
    "  outcome)";

static void stop_unless_ok(foster_status status) {
    if (status != FOSTER_OK) {
        fprintf(stderr, "%s\n", foster_last_message());
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static foster_ref check_input = FOSTER_NONE;
    if (check_input == FOSTER_NONE) {
        const foster_options options = {.size = sizeof options, .max_heap_size = (size_t)1 << 30};
        stop_unless_ok(foster_init(&options));
        stop_unless_ok(foster_eval(check, &check_input));
    }
    foster_scope scope = 0;
    foster_ref bytes = FOSTER_NONE, result = FOSTER_NONE;
    int64_t outcome = 0;
    stop_unless_ok(foster_scope_open(&scope));
    stop_unless_ok(foster_from_bytevector(data, size, &bytes));
    stop_unless_ok(foster_call(check_input, &bytes, 1, &result));
    stop_unless_ok(foster_to_integer(result, &outcome));
    outcomes[(size_t)outcome % sizeof outcomes] = 1;
    foster_scope_close(scope);
    return 0;
}

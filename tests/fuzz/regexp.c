/* Fuzzes the compiler of SREs and the matchers, and checks that the DFA and the backtracker agree.
 *
 * An input is tried as the written form of an SRE and of a string, which reaches the compiler's
 * errors; and as the choices of a generator, nearly all of whose SREs are valid. */
#include <foster/foster.h>

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char comparison[] =
    "(import (foster threads) (srfi 14) (srfi 115))"
    "(define (bounds m)"
    "  (do ((i (regexp-match-count m) (- i 1))"
    "       (all '() `(,(regexp-match-submatch-start m i) ,(regexp-match-submatch-end m i) ,@all)))"
    "      ((< i 0) all)))"
    "(define (results re text)"
    "  (list (cond ((regexp-matches re text) => bounds) (else #f))"
    "        (regexp-fold re (lambda (i m text all) (cons (bounds m) all)) '() text)"
    "        (regexp-partition re text (quotient (string-length text) 2))))"
    /* An empty look-ahead changes no match, but leaves all the work to the backtracker. A regexp
     * that has been used once runs its DFA. */
    "(define (agree? sre text)"
    "  (or (not (valid-sre? sre))"
    "      (let ((re (regexp sre)) (backtracked `(: ,sre (look-ahead))))"
    "        (regexp-search re \"\")"
    "        (or (not (valid-sre? backtracked))"
    "            (equal? (results re text) (results backtracked text))))))";

static const char from_text[] =
    "(define (agree-as-written? bytes)"
    "  (let ((forms (guard (e (#t #f))"
    "                 (let* ((port (open-input-string (utf8->string bytes))) (sre (read port)))"
    "                   (cons sre (read port))))))"
    "    (or (not forms) (agree? (car forms) (if (string? (cdr forms)) (cdr forms) \"aab\")))))";

static const char from_choices[] =
    "(define letters (string->list \"aaabbA_ "
    "\\n\\r\\x3c3;\\x3a3;\\x301;\\x200d;\\x1f1e6;\\x1f4bb;\"))"
    "(define leaves `(,@letters \"\" \"ab\" any nonl alpha upper (~ \"a\") (/ \"az\") (or) bos eos"
    "                 bol eol bow eow nwb bog eog word grapheme (backref 1) ,char-set:letter))"
    "(define heads '((:) (:) (or) (or) ($) (-> x) (*) (+) (?) (= 2) (** 1 3) (>= 2) (*?) (?\?)"
    "                (**? 1 2) (w/nocase) (w/ascii) (word) (look-ahead) (look-behind)"
    "                (neg-look-ahead) (neg-look-behind)))"
    "(define (agree-as-generated? bytes)"
    "  (define port (open-input-bytevector bytes))"
    "  (define (pick choices)"
    "    (let ((byte (read-u8 port)))"
    "      (list-ref choices (if (eof-object? byte) 0 (modulo byte (length choices))))))"
    "  (define (generate depth)"
    "    (do ((count (if (< depth 6) (pick '(0 1 2 2 3)) 0) (- count 1))"
    "         (operands '() (cons (generate (+ depth 1)) operands)))"
    "        ((= count 0) (if (null? operands) (pick leaves) (append (pick heads) operands)))))"
    "  (let ((sre (generate 0)))"
    "    (do ((text '() (cons (pick letters) text)))"
    "        ((eof-object? (peek-u8 port)) (agree? sre (list->string text))))))";

/* Back references may take exponential time. A deadline that is not obeyed shows as a hang. */
static const char entry[] =
    "(lambda (bytes)"
    "  (guard (e ((memq (error-object-kind e) '(timed-out out-of-memory)) #t))"
    "    (with-deadline 0.25"
    "      (lambda ()"
    "        (unless (and (agree-as-written? bytes) (agree-as-generated? bytes))"
    "          (error \"the matchers disagree\"))))))";

static void require_ok(foster_status status) {
    if (status != FOSTER_OK) {
        fprintf(stderr, "%s\n", foster_last_message());
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static foster_ref check = FOSTER_NONE;
    if (check == FOSTER_NONE) {
        require_ok(foster_init(
            &(foster_options){.size = sizeof(foster_options), .max_heap_size = (size_t)1 << 29}));
        require_ok(foster_eval("(import (only (foster control) error-object-kind))", NULL));
        require_ok(foster_eval(comparison, NULL));
        require_ok(foster_eval(from_text, NULL));
        require_ok(foster_eval(from_choices, NULL));
        require_ok(foster_eval(entry, &check));
    }
    foster_ref bytes = FOSTER_NONE;
    require_ok(foster_from_bytevector(data, size, &bytes));
    require_ok(foster_call(check, &bytes, 1, NULL));
    foster_release(bytes);
    return 0;
}

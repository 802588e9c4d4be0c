;;; JSON's generators, accumulators and errors survive an image, and so does a use of `endianness`.
(import (scheme base) (scheme eval) (scheme process-context) (scheme repl) (foster image)
        (support tap))

(define path (string-append (get-environment-variable "TEST_TMPDIR") "/json.image"))

(define (evaluate form) (eval form (interaction-environment)))

(for-each evaluate
          '((import (srfi 180) (srfi 143) (scheme bytevector))
            (define events (json-generator (open-input-string "[1,2]")))
            (define lines (json-lines-read (open-input-string "1\n2\n")))
            (define records (json-sequence-read (open-input-string "\x1e;1\n\x1e;2\n")))
            (define port (open-output-string))
            (define accept (json-accumulator port))
            (define failure (guard (e (#t e)) (json-read (open-input-string "x"))))
            (define limit json-nesting-depth-limit)
            (define (order) (if (fixnum? (fx+ 1 2)) (endianness little) #f))
            (define (step) (let ((event (events))) (accept event) (list event (lines) (records))))
            (step)))
(save-image path)
(evaluate '(step))
(load-image path)

(test "generators go on from where they were saved" '(1 2 2) (evaluate '(step)))
(test "and so does an accumulator" "[1" (evaluate '(get-output-string port)))
(test "an error is still JSON's" #t (evaluate '(json-error? failure)))
(test "a limit is the same parameter" #t (evaluate '(eq? limit json-nesting-depth-limit)))
(test "a macro's expansion runs" 'little (evaluate '(order)))

(test-end)

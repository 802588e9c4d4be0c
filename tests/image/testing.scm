;;; An image holds SRFI 64's runners and specifiers, and code that uses its macros and SRFI 13's.
(import (scheme base) (scheme eval) (scheme process-context) (scheme repl) (foster image)
        (support tap))

(define path (string-append (get-environment-variable "TEST_TMPDIR") "/testing.image"))

(define (evaluate form) (eval form (interaction-environment)))

(evaluate
 '(begin
    (import (only (srfi 13) let-string-start+end) (srfi 64) (foster test))
    (define runners (list (test-runner-null) (test-runner-simple) (test-runner-tap)))
    (define idle-hook (test-runner-on-final (car runners)))
    (define (suite runner)
      (test-with-runner runner
        (test-group-with-cleanup "inner"
          (test-assert "skipped" #f)
          (test-eqv 3 (let-string-start+end (start end) 'suite "abc" '() end))
          (test-error (car 0))
          (test-approximate 1 5 1)
          #t)))
    (test-with-runner (car runners)
      (test-begin "outer")
      (test-skip (test-match-all (test-match-any "skipped") (test-match-nth 2))))))
(save-image path)
(evaluate '(begin (set! runners #f) (set! suite #f)))
(load-image path)

(test "a runner goes on from where it was" '(("outer") 2 1 1)
      (evaluate '(let ((runner (car runners)))
                   (suite runner)
                   (list (test-runner-group-path runner) (test-runner-pass-count runner)
                         (test-runner-fail-count runner) (test-runner-skip-count runner)))))
(test "the built-in callbacks are the running release's" '(#t #t)
      (evaluate '(list (eq? (test-runner-on-final (cadr runners)) test-on-final-simple)
                       (eq? (test-runner-on-final (caddr runners)) test-on-final-tap))))

(test-end)

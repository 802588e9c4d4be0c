;;; Specifiers, which choose the tests to skip, to run, or to expect a failure from. They use only
;;; public names, so that an image can hold them.

(define (check-count who obj)
  (unless (and (exact-integer? obj) (>= obj 0))
    (%wrong-type who "a non-negative exact integer" obj)))

(define (test-match-name name)
  "A specifier that matches the tests and groups of that name."
  (lambda (runner) (equal? name (test-runner-test-name runner))))

(define test-match-nth
  (case-lambda
    ((n)
     "A specifier that matches at its nth call, from 1, and for count calls in all."
     (test-match-nth n 1))
    ((n count)
     (check-count 'test-match-nth n)
     (check-count 'test-match-nth count)
     (let ((calls 0))
       (lambda (runner)
         (set! calls (+ calls 1))
         (and (>= calls n) (< calls (+ n count))))))))

(define (as-specifier who obj)
  (cond ((procedure? obj) obj)
        ((string? obj) (test-match-name obj))
        ((and (exact-integer? obj) (>= obj 0)) (test-match-nth 1 obj))
        (else (%wrong-type who "a procedure, a name or a count" obj))))

;; A specifier that asks each of these in turn, since any may count its calls. It answers
;; `decisive` if one of them does.
(define (combination who decisive objects)
  (let ((specifiers (map (lambda (obj) (as-specifier who obj)) objects)))
    (lambda (runner)
      (if (memq decisive (map (lambda (matches?) (and (matches? runner) #t)) specifiers))
          decisive
          (not decisive)))))

(define (test-match-any . specifiers)
  "A specifier that calls each of these, and matches if any does."
  (combination 'test-match-any #t specifiers))

(define (test-match-all . specifiers)
  "A specifier that calls each of these, and matches if all do."
  (combination 'test-match-all #f specifiers))

;; The runner's lists have the latest specifier first.
(define (any-matches? specifiers runner)
  (and (pair? specifiers) ((apply test-match-any (reverse specifiers)) runner)))

(define (test-skip specifier)
  "Skips the tests and test-groups that match, until the current group ends."
  (let ((runner (current-runner 'test-skip)))
    (set-runner-skips! runner (cons (as-specifier 'test-skip specifier) (runner-skips runner)))))

(define (test-expect-fail specifier)
  "Expects the tests that match to fail, until the current group ends."
  (let ((runner (current-runner 'test-expect-fail)))
    (set-runner-expected-failures!
     runner
     (cons (as-specifier 'test-expect-fail specifier) (runner-expected-failures runner)))))

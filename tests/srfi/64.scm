;;; SRFI 64: test suites. tests/command/prove.sh has what depends on a whole program.
(import (scheme base) (scheme eval) (only (srfi 152) string-contains string-split)
        (srfi 64) (foster test) (prefix (support tap) tap:))

;; What `view` makes of the runner after each of the body's tests.
(define-syntax observed
  (syntax-rules ()
    ((_ view body ...)
     (let ((runner (test-runner-null)) (seen '()))
       (test-runner-on-test-end! runner (lambda (runner) (set! seen (cons (view runner) seen))))
       (test-with-runner runner body ...)
       (reverse seen)))))

(define-syntax kinds
  (syntax-rules () ((_ body ...) (observed test-result-kind body ...))))

(define (properties . names)
  (lambda (runner) (map (lambda (name) (test-result-ref runner name 'none)) names)))

(define (pass name) (test-assert name #t))

;;; Single tests

(tap:test '(pass fail fail) (kinds (test-assert 1) (test-assert "a" #f) (test-assert (car 0))))
(tap:test '(pass fail pass fail pass fail)
          (kinds (test-eq 'a 'a) (test-eq (list 1) (list 1)) (test-eqv 2.5 2.5) (test-eqv 4 4.)
                 (test-equal "a" '(1) (list 1)) (test-equal 1 2)))
(tap:test "a raise in either operand fails" '(fail fail)
          (kinds (test-eq #f (raise #f)) (test-eq (raise #f) #f)))
(tap:test '(pass fail fail)
          (kinds (test-approximate 10 11 1) (test-approximate "a" 10 8 1)
                 (test-approximate 1 'a 1)))
(tap:test '(pass fail) (kinds (test-equal (values 1 2) (values 1 2)) (test-equal 1 (values 1 2))))
(tap:test '(pass pass pass fail pass fail)
          (kinds (test-error (car 0)) (test-error #t (raise #f)) (test-error (raise-continuable 1))
                 (test-error (values)) (test-error "a" symbol? (raise 'a))
                 (test-error symbol? (raise 1))))
(tap:test "a name is evaluated once, and a skipped test not at all" '("1")
          (let ((count 0))
            (define (next) (set! count (+ count 1)) (number->string count))
            (kinds (test-skip 1) (test-equal (next) (next) (next)))
            (list (number->string count))))
(tap:test '("a" "" "b")
          (observed test-runner-test-name (pass "a") (test-assert #t) (test-error "b" (car 0))))
(tap:test "a test inside a test leaves it its name and results" '(("in" none) ("out" 1))
          (observed (properties 'test-name 'expected-value)
                    (test-eqv "out" 1 (begin (pass "in") 1))))
(tap:test-error "a test needs a runner" "test-assert: there is no test runner" (test-assert #t))

(tap:test 7 (test-read-eval-string "(+ 3 4)"))
(tap:test-error "the form is whole" (test-read-eval-string "(+ 3 4"))
(tap:test-error "nothing follows it" "one form" (test-read-eval-string "(+ 3 4) "))
(tap:test-error "an environment may be given" "unbound"
                (test-read-eval-string "car" (environment '(scheme char))))

;;; Results

(tap:test '(((test-eqv 1 (+ 1 1)) 1 2 none none) ((test-error (raise 3)) none none #t 3))
          (observed (properties 'source-form 'expected-value 'actual-value 'expected-error
                                'actual-error)
                    (test-eqv 1 (+ 1 1)) (test-error (raise 3))))
(let ((runner (test-runner-null)))
  (tap:test '(#f #f) (list (test-result-kind runner) (test-passed? runner)))
  (test-with-runner runner
    (pass "a")
    (tap:test '(pass #t) (list (test-result-kind) (test-passed?))))
  (test-result-set! runner 'mine 1)
  (test-result-set! runner 'mine 2)
  (let ((archived (test-result-alist runner)))
    (test-result-remove runner 'mine)
    (tap:test #f (test-result-ref runner 'mine))
    (test-result-clear runner)
    (tap:test '(() (mine . 2)) (list (test-result-alist runner) (assq 'mine archived)))))
(tap:test "a test that has begun has its expected kind" '(skip xfail #f)
          (let ((seen '()))
            (kinds (test-runner-on-test-begin! (test-runner-get)
                                               (lambda (runner)
                                                 (set! seen (cons (test-result-kind runner) seen))))
                   (test-skip "a") (test-expect-fail "b") (for-each pass '("a" "b" "c")))
            (reverse seen)))

;;; Specifiers

(define (skipped specifier)
  (kinds (test-skip specifier) (for-each pass '("a" "b" "a"))))
(tap:test '((skip pass skip) (skip skip pass) (pass skip pass) (pass skip skip) (pass pass pass))
          (map skipped (list "a" 2 (test-match-nth 2) (test-match-nth 2 2) 0)))
(tap:test "each specifier is asked about each test" '((skip skip skip) (pass pass skip))
          (map skipped (list (test-match-any "a" (test-match-nth 2))
                             (test-match-all "a" (test-match-nth 3)))))
(tap:test '(xfail xpass pass) (kinds (test-expect-fail 2) (test-assert #f) (pass "a") (pass "b")))
(tap:test "specifiers end with their group" '(skip xpass pass pass)
          (kinds (test-group "g" (test-skip "a") (test-expect-fail "b") (pass "a") (pass "b"))
                 (pass "a") (pass "b")))
(tap:test "test-apply runs what is selected and not skipped" '(pass skip skip pass)
          (kinds (test-skip "b")
                 (test-apply "a" "b" (lambda () (test-group "g" (for-each pass '("a" "b" "c")))))
                 (pass "c")))
(tap:test-error "a specifier is checked" "test-skip: expected" (kinds (test-skip 'a)))

;;; Groups and runners

(tap:test '((("a" "b") ("b" "a")) (("a") ("a")))
          (observed (lambda (runner)
                      (list (test-runner-group-path runner) (test-runner-group-stack runner)))
                    (test-begin "a") (test-group "b" (pass "x")) (pass "y") (test-end "a")))

(define (events thunk)
  (let ((runner (test-runner-null)) (seen '()))
    (for-each (lambda (install! event)
                (install! runner (lambda (runner . arguments)
                                   (set! seen (cons (cons event arguments) seen)))))
              (list test-runner-on-group-begin! test-runner-on-group-end! test-runner-on-bad-count!
                    test-runner-on-bad-end-name! test-runner-on-final!)
              '(begin end count name final))
    (test-apply runner thunk)
    (reverse seen)))
(tap:test '((begin "a" 1) (name "a" "b") (count 0 1) (end) (final))
          (events (lambda () (test-begin "a" 1) (test-end "b"))))
(tap:test "a nested group counts as one, skipped or not"
          '((begin "a" 2) (begin "b" #f) (end) (end) (final))
          (events (lambda ()
                    (test-begin "a" 2)
                    (test-group "b" (pass "x") (pass "y"))
                    (test-skip "c")
                    (test-group "c" (pass "z"))
                    (test-end))))
(tap:test "a raise runs the cleanup, and ends the group" '(1 ())
          (let ((cleaned #f) (runner (test-runner-null)))
            (guard (failure (#t (list cleaned (test-runner-group-stack runner))))
              (test-with-runner runner
                (test-group-with-cleanup "a" (define x 1) (raise 0) (set! cleaned x))))))
(tap:test-error "test-end needs a group" "no group" (kinds (test-end)))

(define (counts runner)
  (map (lambda (count) (count runner))
       (list test-runner-pass-count test-runner-fail-count test-runner-xpass-count
             test-runner-xfail-count test-runner-skip-count)))
(define (one-of-each)
  (test-begin "all")
  (pass "#1\n")
  (test-eqv "b" 1 2)
  (test-expect-fail 2)
  (pass "c")
  (test-assert #f)
  (test-skip 1)
  (pass "e")
  (test-end))
(let ((runner (test-runner-null)))
  (test-apply runner one-of-each)
  (test-runner-aux-value! runner 'mine)
  (tap:test '(1 1 1 1 1) (counts runner))
  (test-runner-reset runner)
  (tap:test '((0 0 0 0 0) mine) (list (counts runner) (test-runner-aux-value runner))))
(tap:test '(#t #f #t) (list (test-runner? (test-runner-create)) (test-runner? 1)
                            (eq? (test-runner-factory) test-runner-simple)))
(tap:test-error "a runner is checked" "test-runner-pass-count: expected a test runner, got #f"
                (test-runner-pass-count #f))
(tap:test-error "so is the current one" "expected a test runner" (test-runner-current 1))

(tap:test "each outermost group gets a runner, which can be read afterwards" '(#f 1)
          (parameterize ((test-runner-current #f) (test-runner-factory test-runner-null))
            (one-of-each)
            (let ((first (test-runner-get)))
              (one-of-each)
              (list (eq? first (test-runner-get)) (test-runner-fail-count (test-runner-get))))))

;;; What is printed

;; The lines, but for those that give a place.
(define (printed runner thunk)
  (let ((port (open-output-string)))
    (parameterize ((current-output-port port) (test-runner-current runner)) (thunk))
    (let keep ((lines (string-split (get-output-string port) "\n" 'suffix)))
      (cond ((null? lines) '())
            ((string-contains (car lines) " at: ") (keep (cdr lines)))
            (else (cons (car lines) (keep (cdr lines))))))))

(define summary
  '("# of expected passes      1" "# of expected failures    1" "# of unexpected successes 1"
    "# of unexpected failures  1" "# of skipped tests        1"))
(tap:test "the simple runner prints what is unexpected"
          `("%%%% Starting test all" "FAIL b" "    form: (test-eqv \"b\" 1 2)" "expected: 1"
            "     got: 2" "XPASS c" ,@summary)
          (printed (test-runner-simple) one-of-each))
(tap:test-error "and raises at a wrong name" "expected the name \"a\", got \"b\""
                (printed (test-runner-simple) (lambda () (test-begin "a") (test-end "b"))))
(for-each (lambda (runner)
            (tap:test "TAP for a port of its own has its plan at test-end"
                      `("# all" "ok 1 - \\#1\\n" "not ok 2 - b" "#     form: (test-eqv \"b\" 1 2)"
                        "# expected: 1" "#      got: 2" "ok 3 - c # TODO expected to fail"
                        "not ok 4 - (test-assert \\#f) # TODO expected to fail" "ok 5 - e # SKIP"
                        ,@summary "1..5")
                      (printed runner one-of-each)))
          (list (test-runner-tap) #f))
(tap:test "test-apply supplies a runner" '("ok 1 - a" "# of expected passes      1" "1..1")
          (printed #f (lambda () (test-apply (lambda () (pass "a"))))))

(tap:test-end)

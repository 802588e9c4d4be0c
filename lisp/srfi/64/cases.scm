;;; Runs single tests, and records their results.

;; Several values are taken as one, so that test-equal can compare them.
(define (value-of thunk)
  (call-with-values thunk (case-lambda ((obj) obj) (objects (cons 'values objects)))))

;; A macro made the thunk, so its place is that of the macro's use.
(define (source-properties form thunk)
  (let ((place (%node-position (%procedure-source thunk))))
    (cons (cons 'source-form form)
          (if (car place)
              (list (cons 'source-file (car place)) (cons 'source-line (cadr place)))
              '()))))

;; The result's kind while the test runs. Skips are asked even about a test that is not selected.
(define (expected-kind runner)
  (let* ((selection (runner-selection runner))
         (selected? (or (not selection) (selection runner))))
    (cond ((or (any-matches? (runner-skips runner) runner) (not selected?)) 'skip)
          ((any-matches? (runner-expected-failures runner) runner) 'xfail)
          (else #f))))

(define (begin-test! runner name properties)
  (set-runner-finished! runner #f)
  (set-runner-name! runner (or name ""))
  (set-runner-results! runner (if name (cons (cons 'test-name name) properties) properties))
  (count-member! runner)
  (let ((kind (expected-kind runner)))
    (when kind (result-set! runner 'result-kind kind)))
  ((hook runner 'test-begin) runner))

;; Calls an operand's thunk. That may run tests of its own, which must not take this one's place.
(define (evaluate runner thunk)
  (let ((name (runner-name runner))
        (results (runner-results runner))
        (count (total-count runner)))
    (dynamic-wind (lambda () #f)
                  (lambda () (value-of thunk))
                  (lambda ()
                    (unless (= count (total-count runner))
                      (set-runner-name! runner name)
                      (set-runner-results! runner results))))))

(define (record! runner property thunk)
  (let ((obj (evaluate runner thunk)))
    (result-set! runner property obj)
    obj))

(define (raises? runner type-thunk thunk)
  (let ((type (record! runner 'expected-error type-thunk)))
    (guard (raised (#t (result-set! runner 'actual-error raised)
                       (or (not (procedure? type)) (type raised))))
      (record! runner 'actual-value thunk)
      #f)))

(define (compares? runner same? expected-thunk thunk)
  (let ((expected (record! runner 'expected-value expected-thunk)))
    (same? expected (record! runner 'actual-value thunk))))

(define (passes? runner keyword thunks)
  (define (compare same?)
    (compares? runner same? (car thunks) (cadr thunks)))
  (guard (raised (#t (result-set! runner 'actual-error raised) #f))
    (case keyword
      ((test-assert) (record! runner 'actual-value (car thunks)))
      ((test-eq) (compare eq?))
      ((test-eqv) (compare eqv?))
      ((test-equal) (compare equal?))
      ((test-approximate)
       (compare (lambda (expected actual)
                  (let ((margin (evaluate runner (list-ref thunks 2))))
                    (<= (- expected margin) actual (+ expected margin))))))
      ((test-error) (raises? runner (car thunks) (cadr thunks))))))

;; Each test's macro expands to a call of this, with a thunk for each operand but the name. Images
;; hold such calls.
(define (run-test form name . thunks)
  (let ((runner (current-runner (car form))))
    (begin-test! runner name (source-properties form (car thunks)))
    (let ((kind (case (test-result-kind runner)
                  ((skip) 'skip)
                  ((xfail) (if (passes? runner (car form) thunks) 'xpass 'xfail))
                  (else (if (passes? runner (car form) thunks) 'pass 'fail)))))
      (result-set! runner 'result-kind kind)
      (add-to-count! runner kind)
      ((hook runner 'test-end) runner)
      (if #f #f))))

(define-syntax define-test-form
  (syntax-rules ()
    ((_ (keyword name operand ...) documentation)
     (define-syntax keyword
       (syntax-rules ()
         documentation
         ((_ operand ...) (run-test '(keyword operand ...) #f (lambda () operand) ...))
         ((_ name operand ...)
          (run-test '(keyword name operand ...) name (lambda () operand) ...)))))))

(define-test-form (test-assert name expression)
  "A test that passes if the expression is true.")

(define-test-form (test-eq name expected expression)
  "A test that passes if the two are eq?.")

(define-test-form (test-eqv name expected expression)
  "A test that passes if the two are eqv?.")

(define-test-form (test-equal name expected expression)
  "A test that passes if the two are equal?.")

(define-test-form (test-approximate name expected expression margin)
  "A test that passes if the two differ by no more than the margin.")

;; Suites often give a name and no type, so a literal string there is taken for the name.
(define-syntax test-error
  (syntax-rules ()
    "A test that passes if the expression raises. If the type is a procedure, it must be true of \
     what was raised."
    ((_ expression) (run-test '(test-error expression) #f (lambda () #t) (lambda () expression)))
    ((_ type expression)
     (run-test '(test-error type expression) (and (string? 'type) 'type)
               (lambda () type) (lambda () expression)))
    ((_ name type expression)
     (run-test '(test-error name type expression) name (lambda () type) (lambda () expression)))))

;; A sandbox has a version of its own, in (foster private local test).
(define test-read-eval-string
  (case-lambda
    ((text)
     "Evaluates the form that is the whole text, by default in the interaction environment."
     (test-read-eval-string text (interaction-environment)))
    ((text environment)
     (unless (string? text) (%wrong-type 'test-read-eval-string "a string" text))
     (let* ((port (open-input-string text))
            (form (read port)))
       (when (or (eof-object? form) (not (eof-object? (peek-char port))))
         (%wrong-type 'test-read-eval-string "one form and nothing after it" text))
       (eval form environment)))))

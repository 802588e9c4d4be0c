;;; Makes runners, keeps the current one, and gives access to a runner's parts and results.

(define (test-runner? obj)
  "Whether obj is a test runner."
  (runner? obj))

(define (test-runner-null)
  "A new runner that counts results, and does nothing else with them."
  (new-runner '()))

(define (checked-procedure who obj)
  (if (procedure? obj) obj (%wrong-type who "a procedure" obj)))

;; A sandbox must not get the host's runner, which it could change and keep its data in.
(define test-runner-current
  (%isolated (make-parameter #f (lambda (obj) (and obj (checked-runner 'test-runner-current obj))))))

(define test-runner-factory
  (%isolated
   (make-parameter test-runner-simple (lambda (obj) (checked-procedure 'test-runner-factory obj)))))

(define (current-runner who)
  (or (test-runner-current) (error who "there is no test runner; begin with test-begin")))

(define (test-runner-get)
  "The current runner. It is an error if there is none."
  (current-runner 'test-runner-get))

(define (test-runner-create)
  "A new runner from the current factory."
  ((test-runner-factory)))

(define-syntax test-with-runner
  (syntax-rules ()
    "Evaluates the body with that runner as the current one."
    ((_ runner body ...) (parameterize ((test-runner-current runner)) (if #f #f) body ...))))

;;; A runner's parts

;; Defines procedures whose first argument must be a runner.
(define-syntax define-on-runner
  (syntax-rules ()
    ((_ ((name runner argument ...) documentation body) ...)
     (begin (define (name runner argument ...)
              documentation
              (checked-runner 'name runner)
              body)
            ...))))

(define-on-runner
  ((test-runner-pass-count runner)
   "How many tests have passed, as they were expected to."
   (count-of runner 'pass))
  ((test-runner-fail-count runner)
   "How many tests have failed, but were expected to pass."
   (count-of runner 'fail))
  ((test-runner-xpass-count runner)
   "How many tests have passed, but were expected to fail."
   (count-of runner 'xpass))
  ((test-runner-xfail-count runner)
   "How many tests have failed, as they were expected to."
   (count-of runner 'xfail))
  ((test-runner-skip-count runner)
   "How many tests and groups have been skipped."
   (count-of runner 'skip))
  ((test-runner-test-name runner)
   "The name of the latest test or group, which is empty if it has none."
   (runner-name runner))
  ((test-runner-group-stack runner)
   "The names of the groups that the runner is in, the innermost first."
   (group-stack runner))
  ((test-runner-group-path runner)
   "The names of the groups that the runner is in, the outermost first."
   (reverse (group-stack runner)))
  ((test-runner-aux-value runner)
   "The value that a custom runner keeps there, or #f."
   (runner-aux-value runner))
  ((test-runner-aux-value! runner obj)
   "Keeps a value in the runner."
   (set-runner-aux-value! runner obj))
  ((test-runner-reset runner)
   "Forgets the counts, results, groups and specifiers, but keeps the callbacks and the aux value."
   (reset-runner! runner)))

(define-syntax define-hooks
  (syntax-rules ()
    ((_ (event getter setter documentation) ...)
     (begin (define-on-runner
              ((getter runner) documentation (hook runner 'event))
              ((setter runner procedure)
               "Replaces the callback that the procedure of this name without ! gives."
               (set-hook! runner 'event (checked-procedure 'setter procedure))))
            ...))))

(define-hooks
  (test-begin test-runner-on-test-begin test-runner-on-test-begin!
              "The callback that gets the runner before each test.")
  (test-end test-runner-on-test-end test-runner-on-test-end!
            "The callback that gets the runner once a test has its result.")
  (group-begin test-runner-on-group-begin test-runner-on-group-begin!
               "The callback that gets the runner, a group's name, and its count or #f.")
  (group-end test-runner-on-group-end test-runner-on-group-end!
             "The callback that gets the runner as it is about to leave a group.")
  (bad-count test-runner-on-bad-count test-runner-on-bad-count!
             "The callback that gets the runner, and a group's actual and expected counts.")
  (bad-end-name test-runner-on-bad-end-name test-runner-on-bad-end-name!
                "The callback that gets the runner, test-begin's name and test-end's.")
  (final test-runner-on-final test-runner-on-final!
         "The callback that gets the runner once it has left the outermost group."))

;;; Results

(define test-result-ref
  (case-lambda
    ((runner property)
     "That property of the latest test. If it has none, the default or #f."
     (test-result-ref runner property #f))
    ((runner property default)
     (result-ref (checked-runner 'test-result-ref runner) property default))))

(define-on-runner
  ((test-result-set! runner property obj)
   "Gives the latest test a property."
   (result-set! runner property obj))
  ((test-result-remove runner property)
   "Takes a property from the latest test."
   (result-remove! runner property))
  ((test-result-clear runner)
   "Takes every property from the latest test."
   (set-runner-results! runner '()))
  ((test-result-alist runner)
   "An association list of the latest test's properties, which later changes leave alone."
   (runner-results runner)))

(define test-result-kind
  (case-lambda
    (()
     "The latest test's result: pass, fail, xpass, xfail or skip; or #f if it has none yet."
     (test-result-kind (current-runner 'test-result-kind)))
    ((runner) (result-ref (checked-runner 'test-result-kind runner) 'result-kind #f))))

(define test-passed?
  (case-lambda
    (()
     "Whether the latest test passed, as expected or not."
     (test-passed? (current-runner 'test-passed?)))
    ((runner) (and (memq (test-result-kind runner) '(pass xpass)) #t))))

;;; Enters and leaves groups, and supplies a runner where there is none.

;; The SRFI fixes the default factory, but leaves open which runner test-begin installs.
(define (default-runner)
  (if (eq? (test-runner-factory) test-runner-simple)
      (test-runner-tap)
      (checked-runner 'test-runner-factory (test-runner-create))))

;; The SRFI has the outermost test-end remove a runner that test-begin installed, but many suites
;; read its counts afterwards. So it stays, and counts as absent only for new tests. One whose plan
;; is still to come serves the rest of the program.
(define (usable-runner)
  (let ((runner (test-runner-current)))
    (and runner
         (not (and (runner-automatic? runner)
                   (runner-finished? runner)
                   (not (runner-tap-state runner))))
         runner)))

(define (runner-for-group)
  (or (usable-runner)
      (let ((runner (default-runner)))
        (set-runner-automatic! runner #t)
        (test-runner-current runner)
        runner)))

;; For each test and each group, whether or not it is skipped.
(define (count-member! runner)
  (let ((groups (runner-groups runner)))
    (when (pair? groups)
      (set-group-members! (car groups) (+ (group-members (car groups)) 1)))))

(define (finish! runner)
  (set-runner-finished! runner #t)
  ((hook runner 'final) runner))

(define test-begin
  (case-lambda
    ((name)
     "Enters a group, which must then have count tests and groups. If there is no current runner \
      it installs one, which by default prints TAP."
     (test-begin name #f))
    ((name count)
     (when count (check-count 'test-begin count))
     (let ((runner (runner-for-group)))
       (set-runner-finished! runner #f)
       (set-runner-name! runner name)
       (count-member! runner)
       ((hook runner 'group-begin) runner name count)
       (set-runner-groups! runner
                           (cons (make-group name count 0 (total-count runner) (runner-skips runner)
                                             (runner-expected-failures runner))
                                 (runner-groups runner)))))))

(define test-end
  (case-lambda
    (()
     "Leaves the current group, which must have that name. Leaving the outermost gives the summary."
     (test-end #f))
    ((name)
     (let* ((runner (current-runner 'test-end))
            (groups (runner-groups runner)))
       (when (null? groups) (error 'test-end "there is no group to end"))
       (check-group runner (car groups) name)
       ((hook runner 'group-end) runner)
       (set-runner-groups! runner (cdr groups))
       (set-runner-skips! runner (group-outer-skips (car groups)))
       (set-runner-expected-failures! runner (group-outer-expected-failures (car groups)))
       (when (null? (cdr groups)) (finish! runner))))))

(define (check-group runner group end-name)
  (when (and end-name (not (equal? end-name (group-name group))))
    ((hook runner 'bad-end-name) runner (group-name group) end-name))
  (when (and (group-planned group) (not (= (group-members group) (group-planned group))))
    ((hook runner 'bad-count) runner (group-members group) (group-planned group))))

(define (run-group name body)
  (let ((runner (runner-for-group)))
    (set-runner-name! runner name)
    (cond ((any-matches? (runner-skips runner) runner)
           (set-runner-results! runner (list (cons 'result-kind 'skip) (cons 'test-name name)))
           (count-member! runner)
           (add-to-count! runner 'skip))
          (else (dynamic-wind (lambda () (test-begin name)) body (lambda () (test-end name)))))))

(define-syntax test-group
  (syntax-rules ()
    "Evaluates the body in a group of that name, unless the group is to be skipped."
    ((_ name body ...) (run-group name (lambda () body ... (if #f #f))))))

;; The cleanup is made inside the body, so that it sees the body's definitions.
(define-syntax test-group-with-cleanup
  (syntax-rules ()
    "Like test-group, but the last form is evaluated however the others end."
    ((_ name body ... cleanup)
     (test-group name
       (let ((clean-up #f))
         (dynamic-wind (lambda () #f)
                       (lambda () (set! clean-up (lambda () cleanup)) body ... #f)
                       (lambda () (clean-up))))))))

(define (run-selection runner specifiers thunk)
  (let* ((outer (runner-selection runner))
         (inner (if (null? specifiers) outer (combination 'test-apply #t specifiers))))
    (test-with-runner runner
      (dynamic-wind (lambda () (set-runner-selection! runner inner))
                    thunk
                    (lambda () (set-runner-selection! runner outer))))))

(define (test-apply first . rest)
  "(test-apply [runner] specifier ... thunk)\n\
   Calls the thunk, and skips each test that matches none of the specifiers, if there are any."
  (let* ((given (and (runner? first) (pair? rest) first))
         (reversed (reverse (if given rest (cons first rest))))
         (thunk (checked-procedure 'test-apply (car reversed)))
         (specifiers (reverse (cdr reversed))))
    (cond ((or given (usable-runner)) => (lambda (runner) (run-selection runner specifiers thunk)))
          (else (let ((runner (default-runner)))
                  (run-selection runner specifiers thunk)
                  (unless (runner-finished? runner) (finish! runner)))))))

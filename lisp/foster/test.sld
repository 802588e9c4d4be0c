;;; A SRFI 64 runner that prints the Test Anything Protocol.
;;;
;;; TAP allows one plan, and no test-end can tell that it is the last. So the runners that print to
;;; a program's own output number their lines together, and the plan waits for the program's end.
(define-library (foster test)
  (reaches nothing)
  (export test-runner-tap test-on-group-begin-tap test-on-test-end-tap test-on-bad-count-tap
          test-on-bad-end-name-tap test-on-final-tap)
  (import (scheme base)
          (only (srfi 152) string-join string-split)
          (only (foster private control) exit)
          (only (foster private eval) current-run run-notes run-port set-run-epilogue!
                set-run-notes!)
          (foster private test-report)
          (foster private test-runner))
  (begin
    ;;; The program's report

    (define-record-type report
      (make-report port count)
      report?
      (port report-port)
      (count report-count set-report-count!)
      (failed? report-failed? set-report-failed!)
      (runner report-runner set-report-runner!)) ; the latest to print

    (define (plan count)
      (displayed "1.." count))

    ;; A program that is cut short inside a group gets no plan, which tells prove of that.
    (define (end-report report completed?)
      (let ((runner (report-runner report)))
        (when (and (or completed? (null? (runner-groups runner)))
                   (output-port-open? (report-port report)))
          (print-lines (list (plan (report-count report))) (report-port report)))
        (set-runner-tap-state! runner #f)
        (set-runner-finished! runner #t)
        (when (and completed? (report-failed? report))
          (exit 1))))

    (define (report-of run)
      (or (run-notes run)
          (let ((report (make-report (run-port run) 0)))
            (set-run-notes! run report)
            (set-run-epilogue! run (lambda (completed?) (end-report report completed?)))
            report)))

    ;; The program's report, or #f if the runner keeps its own count. Its first line decides which,
    ;; so that a test that captures its output does not capture the report too.
    (define (joined-report runner)
      (let ((run (current-run)))
        (unless (runner-tap-state runner)
          (let ((joins? (and run (eq? (run-port run) (current-output-port)))))
            (set-runner-tap-state! runner (if joins? 'program 0))))
        (and run
             (eq? (runner-tap-state runner) 'program)
             (let ((report (report-of run)))
               (set-report-runner! report runner)
               report))))

    ;;; Lines

    (define (print runner lines)
      (let ((report (joined-report runner)))
        (print-lines lines (if report (report-port report) (current-output-port)))))

    (define (own-count runner)
      (if (number? (runner-tap-state runner)) (runner-tap-state runner) 0))

    (define (next-number! runner failed?)
      (let* ((report (joined-report runner))
             (number (+ (if report (report-count report) (own-count runner)) 1)))
        (cond (report (set-report-count! report number)
                      (when failed? (set-report-failed! report #t)))
              (else (set-runner-tap-state! runner number)))
        number))

    ;; A line ending would end the description, and a bare # would begin a directive.
    (define (escaped text)
      (string-map (lambda (char)
                    (case char
                      ((#\newline) "\\n")
                      ((#\return) "\\r")
                      ((#\# #\\) (string #\\ char))
                      (else char)))
                  text))

    (define (comment text)
      (string-append "# " (string-join (string-split text "\n") "\n# ")))

    (define (print-result runner kind title details)
      (print runner
             (cons (displayed (if (memq kind '(fail xfail)) "not ok " "ok ")
                              (next-number! runner (eq? kind 'fail))
                              " - "
                              (escaped title)
                              (case kind
                                ((skip) " # SKIP")
                                ((xfail xpass) " # TODO expected to fail")
                                (else "")))
                   (map comment details))))

    ;;; The runner

    (define (test-on-group-begin-tap runner name count)
      "Prints the names of the groups that the runner is now in, as a comment."
      (let* ((outer (group-stack (checked-runner 'test-on-group-begin-tap runner)))
             (path (reverse (cons name outer))))
        (print runner (list (comment (string-join (map displayed path) " > "))))))

    (define (test-on-test-end-tap runner)
      "Prints the line for the latest test, and comments on a failure."
      (let ((kind (result-ref (checked-runner 'test-on-test-end-tap runner) 'result-kind #f)))
        (print-result runner kind (test-title runner)
                      (if (eq? kind 'fail) (failure-lines runner) '()))))

    ;; Suites that were written for the SRFI's sample implementation count nested tests one by one.
    (define (test-on-bad-count-tap runner actual-count expected-count)
      "Prints a failure, unless the expected count is that of the group's tests at every depth."
      (let ((groups (runner-groups (checked-runner 'test-on-bad-count-tap runner))))
        (unless (and (pair? groups)
                     (eqv? expected-count
                           (- (total-count runner) (group-tests-before (car groups)))))
          (print-result runner 'fail (count-complaint actual-count expected-count) '()))))

    (define (test-on-bad-end-name-tap runner begin-name end-name)
      "Prints a failure that gives the two names."
      (print-result (checked-runner 'test-on-bad-end-name-tap runner)
                    'fail (name-complaint begin-name end-name) '()))

    (define (test-on-final-tap runner)
      "Prints the counts as comments. It prints the plan too, unless the program's end will."
      (print (checked-runner 'test-on-final-tap runner) (summary-lines runner))
      (unless (joined-report runner)
        (print runner (list (plan (own-count runner))))
        (set-runner-tap-state! runner #f)))

    (define (test-runner-tap)
      "A new SRFI 64 runner that prints the Test Anything Protocol, which prove reads."
      (new-runner `((group-begin . ,test-on-group-begin-tap)
                    (test-end . ,test-on-test-end-tap)
                    (bad-count . ,test-on-bad-count-tap)
                    (bad-end-name . ,test-on-bad-end-name-tap)
                    (final . ,test-on-final-tap))))))

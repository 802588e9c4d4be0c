;;; The simple runner, which prints what was unexpected, and a summary.

(define (print . lines)
  (print-lines lines (current-output-port)))

(define (test-on-test-begin-simple runner)
  "Does nothing."
  (if #f #f))

(define (test-on-test-end-simple runner)
  "Prints the latest test if it failed or passed unexpectedly."
  (case (test-result-kind runner)
    ((fail) (apply print (string-append "FAIL " (test-title runner)) (failure-lines runner)))
    ((xpass) (print (string-append "XPASS " (test-title runner))))))

(define (test-on-group-begin-simple runner name count)
  "Prints the name of an outermost group."
  (when (null? (test-runner-group-stack runner))
    (print (displayed "%%%% Starting test " name))))

(define (test-on-group-end-simple runner)
  "Does nothing."
  (if #f #f))

(define (test-on-bad-count-simple runner actual-count expected-count)
  "Prints the two counts."
  (print (count-complaint actual-count expected-count)))

(define (test-on-bad-end-name-simple runner begin-name end-name)
  "Raises an error that gives the two names."
  (error (name-complaint begin-name end-name)))

(define (test-on-final-simple runner)
  "Prints how many tests had each kind of result."
  (apply print (summary-lines (checked-runner 'test-on-final-simple runner))))

(define (test-runner-simple)
  "A new runner that prints unexpected results and a summary to the current output port."
  (new-runner `((test-begin . ,test-on-test-begin-simple)
                (test-end . ,test-on-test-end-simple)
                (group-begin . ,test-on-group-begin-simple)
                (group-end . ,test-on-group-end-simple)
                (bad-count . ,test-on-bad-count-simple)
                (bad-end-name . ,test-on-bad-end-name-simple)
                (final . ,test-on-final-simple))))

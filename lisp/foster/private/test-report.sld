;;; The words in which the simple runner and the TAP runner tell of tests.
(define-library (foster private test-report)
  (export displayed print-lines test-title failure-lines summary-lines count-complaint
          name-complaint)
  (import (scheme base)
          (scheme write)
          (only (foster private primitives) %condition-frames %fresh-line %written)
          (foster private test-runner))
  (begin
    ;; In bytes, roughly.
    (define longest-title 70)
    (define longest-value 4000)

    (define (displayed . objects)
      (let ((port (open-output-string)))
        (for-each (lambda (obj) (display obj port)) objects)
        (get-output-string port)))

    (define (written obj)
      (%written obj longest-value))

    ;; A test may have left a line of its own unfinished.
    (define (print-lines lines port)
      (%fresh-line port)
      (for-each (lambda (line) (write-string (string-append line "\n") port)) lines)
      (flush-output-port port))

    ;; A test that has no name goes by its form.
    (define (test-title runner)
      (let ((form (result-ref runner 'source-form #f)))
        (if (and form (equal? (runner-name runner) ""))
            (%written form longest-title)
            (displayed (runner-name runner)))))

    ;; The innermost frame that has a file. See (foster trace) for a frame's parts.
    (define (place-of-raise condition)
      (let search ((frames (%condition-frames condition)))
        (cond ((null? frames) "")
              ((vector-ref (car frames) 4)
               => (lambda (line) (displayed " (" (vector-ref (car frames) 3) ":" line ")")))
              (else (search (cdr frames))))))

    (define (describe-raised obj)
      (if (error-object? obj)
          (apply displayed
                 (error-object-message obj)
                 (append (map (lambda (irritant) (string-append " " (written irritant)))
                              (error-object-irritants obj))
                         (list (place-of-raise obj))))
          (written obj)))

    (define (describe-error-type type)
      (if (procedure? type) (string-append "an error that satisfies " (written type)) "an error"))

    (define (failure-lines runner)
      (define (line label property describe)
        (let ((entry (assq property (runner-results runner))))
          (if entry (list (string-append label (describe (cdr entry)))) '())))
      (append (line "      at: " 'source-file
                    (lambda (file) (displayed file ":" (result-ref runner 'source-line "?"))))
              (line "    form: " 'source-form written)
              (line "expected: " 'expected-value written)
              (line "expected: " 'expected-error describe-error-type)
              (line "     got: " 'actual-value written)
              (line "  raised: " 'actual-error describe-raised)))

    ;; The wording is DejaGnu's, which scripts look for, and each line is a comment in TAP.
    (define (summary-lines runner)
      (define (line kind label)
        (if (zero? (count-of runner kind)) '() (list (displayed label (count-of runner kind)))))
      (append (line 'pass "# of expected passes      ")
              (line 'xfail "# of expected failures    ")
              (line 'xpass "# of unexpected successes ")
              (line 'fail "# of unexpected failures  ")
              (line 'skip "# of skipped tests        ")))

    (define (count-complaint actual expected)
      (displayed "test-end: expected the group to have " expected " tests, got " actual))

    (define (name-complaint begin-name end-name)
      (displayed "test-end: expected the name " (written begin-name) ", got " (written end-name)))))

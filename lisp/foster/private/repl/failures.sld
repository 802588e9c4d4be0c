;;; The commands for callbacks that fail on other threads.
(define-library (foster private repl failures)
  (export failure-commands)
  (import (scheme base)
          (only (srfi 1) find)
          (only (srfi 152) string-join)
          (foster private break)
          (foster private failure-log)
          (only (foster private repl commands) expect-none operand)
          (foster private repl frames)
          (foster private repl print)
          (foster private repl session))
  (begin
    ;; In seconds.
    (define usual-break 120)
    (define longest-break 3600)

    (define most-frames-shown 10)

    (define (print-failure failure)
      (say "#" (failure-number failure) ", " (failure-age failure) " s ago"
           (if (failure-thread failure) (string-append " on " (brief (failure-thread failure))) "")
           ": " (brief (failure-callback failure))
           (if (null? (failure-arguments failure))
               ""
               (string-append " with " (string-join (map brief (failure-arguments failure)) " "))))
      (say "  " (failure-message failure)))

    (define (list-failures session forms)
      (expect-none forms)
      (let ((failures (recent-failures)))
        (if (null? failures) (say "No callback has failed.") (for-each print-failure failures))))

    (define (chosen-failure forms)
      (let* ((number (operand forms "a failure's number" exact-integer? #f))
             (failures (reverse (recent-failures))))
        (cond ((find (lambda (each) (or (not number) (= (failure-number each) number))) failures))
              (number (error "no failure that is kept has the number" number))
              (else (error "no callback has failed")))))

    (define (show-failure session forms)
      (let* ((failure (chosen-failure forms))
             (frames (failure-frames failure)))
        (print-failure failure)
        (print-frames frames most-frames-shown)
        (session-debug! session frames)
        (session-show session (list (failure-raised failure) (failure-arguments failure)))))

    (define (request-break session forms)
      (let ((seconds (operand forms
                              (string-append "at most " (number->string longest-break) " seconds")
                              (lambda (obj) (and (real? obj) (< 0 obj) (<= obj longest-break)))
                              usual-break)))
        (break-on-next-failure! seconds)
        (say "The next callback that fails will be held for " seconds " s; ,held waits for it.")))

    (define (enter-break session forms)
      (expect-none forms)
      (let-values (((failure frames) (await-break)))
        (print-failure failure)
        (print-frames frames most-frames-shown)
        (session-debug! session frames)
        (when (pair? frames)
          (session-select! session 0)
          (say "In frame 0:")
          (print-variables (car frames)))
        (say "Go on with ,return VALUE or ,retry or ,fall-back.")))

    (define (return session forms)
      (return-from-break! (lambda () (if (null? forms) (if #f #f) (session-value session forms))))
      (session-select! session #f))

    (define (resumer verdict)
      (lambda (session forms)
        (expect-none forms)
        (session-select! session #f)
        (resume-from-break! verdict)))

    (define failure-commands
      (list (make-command "failures" "" "list the latest failed callbacks" list-failures)
            (make-command "failure" "[NUMBER]" "show one's trace, condition and arguments"
                          show-failure)
            (make-command "hold" "[SECONDS]" "hold the next callback that fails" request-break)
            (make-command "held" "" "wait for that, and evaluate where it failed" enter-break)
            (make-command "return" "[EXPRESSION]" "have the held callback return a value" return)
            (make-command "retry" "" "have it begin again" (resumer 'retry))
            (make-command "fall-back" "" "let it fail" (resumer 'fall-back))))))

;;; The command that shows what each thread is doing.
(define-library (foster private repl threads)
  (export threads-command)
  (import (scheme base)
          (only (srfi 1) any drop-while filter find remove)
          (only (srfi 152) string-contains string-prefix?)
          (only (foster private break) thread-in-break)
          (only (foster private repl commands) operand)
          (only (foster private repl print) brief say)
          (only (foster private repl session) make-command)
          (foster trace))
  (begin
    ;; One of the nREPL server's that is running no code of a user's.
    (define (plumbing? report)
      (and (string-prefix? "nrepl-" (thread-report-name report))
           (not (any (lambda (frame) (memq (frame-kind frame) '(scheme inlined)))
                     (thread-report-trace report)))))

    (define (title report)
      (string-append "\"" (thread-report-name report) "\" ("
                     (number->string (thread-report-os-id report)) ")"))

    (define (waiting report everyone)
      (let ((awaited (thread-report-awaited report))
            (holder (find (lambda (each) (eq? (thread-report-thread each) (thread-report-holder report)))
                          everyone)))
        (string-append "is waiting"
                       (if awaited (string-append " for " (brief awaited)) "")
                       (if holder (string-append ", and so for " (title holder)) "")
                       (if (thread-report-deadlocked? report) ": a deadlock" ""))))

    (define (print-report report everyone)
      (define in-break? (eq? (thread-report-thread report) (thread-in-break)))
      (define (built-in? frame) (eq? (frame-kind frame) 'built-in))
      (say (title report) " "
           (case (if in-break? 'in-break (thread-report-state report))
             ((in-break) "is held where it failed")
             ((idle) "is outside Scheme")
             ((in-c) "is in C")
             ((running) "is running")
             (else (waiting report everyone))))
      (print-trace (if in-break?
                       (drop-while built-in? (thread-report-trace report))
                       (thread-report-trace report))))

    (define (list-threads session forms)
      (let* ((given (operand forms "part of a name" (lambda (obj) (not (pair? obj))) #f))
             (part (and given (if (string? given) given (brief given))))
             (everyone (thread-reports))
             (chosen (if part
                         (filter (lambda (each) (string-contains (title each) part)) everyone)
                         (remove plumbing? everyone))))
        (for-each (lambda (each) (print-report each everyone)) chosen)
        (when (null? chosen)
          (say (if part "No thread that has run Scheme has that name." "Only the server has threads.")))))

    (define threads-command
      (make-command "threads" "[NAME]" "show each thread's state and stack" list-threads))))

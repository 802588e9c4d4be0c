;;; The REPL, for a program that gives it a terminal or a console; and what its commands look up.
(define-library (foster repl)
  (reaches everything)
  (export built-in-libraries describe-binding fresh-line library-exports library-reach
          make-repl-session reload-library repl-completions repl-evaluate! repl-failure-kind
          repl-failure-message repl-failure-object repl-interrupt! repl-library repl-lookup
          repl-prompt repl-run!)
  (import (scheme base)
          (only (scheme process-context) exit)
          (foster private repl commands)
          (foster private repl failures)
          (foster private repl lookup)
          (foster private repl print)
          (foster private repl session)
          (foster private repl threads)
          (only (foster private primitives) %fresh-line built-in-libraries library-reach
                reload-library))
  (begin
    (define (make-repl-session)
      "A new session, which stands in the interaction environment. One thread uses it at a time."
      (make-session (append standard-commands (cons threads-command failure-commands))))

    (define (fresh-line)
      "Ends the line that the current output port is in the middle of, if any."
      (%fresh-line (current-output-port)))

    (define (print-result name text)
      (fresh-line)
      (say name " = " text))

    (define (print-failure failure)
      (fresh-line)
      (flush-output-port)
      (parameterize ((current-output-port (current-error-port)))
        (say (repl-failure-message failure))))

    (define (repl-run! session text line)
      "Evaluates a text from that line of the standard input, prints its values or its error as \
       the terminal does, and returns whether it succeeded. An exit goes on outward."
      (let ((failure (repl-evaluate! session text print-result #f "<stdin>" line 1)))
        (cond ((not failure) #t)
              ((eq? (repl-failure-kind failure) 'exit) (exit (repl-failure-object failure)))
              (else (print-failure failure) #f))))))

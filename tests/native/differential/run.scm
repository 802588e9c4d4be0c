;;; run.scm FILE...
;;; Runs each generated program in an environment of its own, after a line that names it.
(import (scheme base) (scheme eval) (scheme file) (scheme load) (scheme process-context) (scheme read)
        (scheme repl) (native differential observe) (only (native differential programs) imports))

(define (run file)
  (write-string (string-append "program " file "\n"))
  (flush-output-port)
  (parameterize ((program-environment (if (eq? (car (call-with-input-file file read)) 'define-library)
                                          (interaction-environment)
                                          (apply environment imports))))
    (load file (program-environment))))

(for-each run (cdr (command-line)))

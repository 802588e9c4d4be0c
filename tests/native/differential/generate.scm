;;; generate.scm SEED...
;;; Writes each seed's program to SEED.generated, in the current folder.
(import (scheme base) (scheme process-context) (native differential layout) (native differential programs))

(for-each (lambda (seed)
            (write-program (random-program (string->number seed)) (string-append seed ".generated")))
          (cdr (command-line)))

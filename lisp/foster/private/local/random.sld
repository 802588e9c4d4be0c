;;; What a sandbox has in place of SRFI 27's default source, and of the procedures that draw from it.
(define-library (foster private local random)
  (export local-version)
  (import (foster private primitives)
          (srfi 27))
  (begin
    (define (local-version name home)
      (let ((source (%sandbox-state home 'random-source (make-random-source))))
        (case name
          ((default-random-source) source)
          ((random-integer) (random-source-make-integers source))
          ((random-real) (random-source-make-reals source)))))))

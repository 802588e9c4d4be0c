;;; SRFI 39, parameters, which R7RS includes.
(define-library (srfi 39)
  (reaches nothing)
  (export current-error-port current-input-port current-output-port make-parameter parameterize)
  (import (scheme base)))

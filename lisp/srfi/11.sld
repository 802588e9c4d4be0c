;;; SRFI 11, binding multiple values, which R7RS includes.
(define-library (srfi 11)
  (reaches nothing)
  (export let*-values let-values)
  (import (scheme base)))

;;; SRFI 16, case-lambda, which R7RS includes.
(define-library (srfi 16)
  (reaches nothing)
  (export case-lambda)
  (import (scheme case-lambda)))

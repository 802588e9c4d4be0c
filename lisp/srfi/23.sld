;;; SRFI 23, error, which R7RS includes.
(define-library (srfi 23)
  (reaches nothing)
  (export error)
  (import (scheme base)))

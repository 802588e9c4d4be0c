;;; SRFI 0, cond-expand, which R7RS includes.
(define-library (srfi 0)
  (reaches nothing)
  (export cond-expand)
  (import (scheme base)))

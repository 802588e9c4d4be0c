;;; SRFI 46, extensions to syntax-rules, which R7RS includes.
(define-library (srfi 46)
  (reaches nothing)
  (export syntax-rules)
  (import (scheme base)))

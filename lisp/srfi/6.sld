;;; SRFI 6, string ports, which R7RS includes.
(define-library (srfi 6)
  (reaches nothing)
  (export get-output-string open-input-string open-output-string)
  (import (scheme base)))

;;; SRFI 34, exception handling, which R7RS includes.
(define-library (srfi 34)
  (reaches nothing)
  (export guard raise with-exception-handler)
  (import (scheme base)))

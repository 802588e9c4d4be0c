;;; SRFI 87, => in case, which R7RS includes.
(define-library (srfi 87)
  (reaches nothing)
  (export => case else)
  (import (scheme base)))

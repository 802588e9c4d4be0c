;;; SRFI 28, format. SRFI 48's does all that this one asks.
(define-library (srfi 28)
  (reaches nothing)
  (export format)
  (import (srfi 48)))

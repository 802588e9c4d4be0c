;;; SRFI 9, record types, which R7RS includes.
(define-library (srfi 9)
  (reaches nothing)
  (export define-record-type)
  (import (scheme base)))

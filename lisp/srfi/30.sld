;;; SRFI 30, nested comments, which the reader always accepts.
(define-library (srfi 30)
  (reaches nothing)
  (export))

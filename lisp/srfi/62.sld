;;; SRFI 62, datum comments, which the reader always accepts.
(define-library (srfi 62)
  (reaches nothing)
  (export))

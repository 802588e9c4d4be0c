;;; SRFI 111, boxes: objects that hold one value, which can be changed.
(define-library (srfi 111)
  (reaches nothing)
  (export (rename make-box box) box? unbox set-box!)
  (import (scheme base))
  (begin
    (define-record-type box
      (make-box value)
      box?
      (value unbox set-box!))))

;;; The type of SRFI 128's comparators. It is apart from that library so that SRFI 69, whose
;;; constructors take a comparator, need not load the rest.
(define-library (foster private comparator)
  (export bundle comparator? bundled-type-test bundled-equality bundled-ordering bundled-hash
          default-comparator? canonical-number)
  (import (foster private primitives))
  (begin
    (define-record-type comparator
      (bundle type-test equality ordering hash default?)
      comparator?
      (type-test bundled-type-test)
      (equality bundled-equality)
      (ordering bundled-ordering) ; or #f
      (hash bundled-hash)         ; or #f
      (default? default-comparator?))

    ;; Gives objects that are equal? for numbers that are =. An exact integer stands for itself.
    (define (canonical-number number)
      (cond ((exact-integer? number) number)
            ((not (real? number))
             (let ((real (canonical-number (real-part number)))
                   (imaginary (canonical-number (imag-part number))))
               (if (eqv? imaginary 0) real (cons real imaginary))))
            ((integer? number) (exact number))
            ((= number (inexact number)) (inexact number))
            (else number)))))

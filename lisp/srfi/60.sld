;;; SRFI 60, integers as bits. All but the conversions of booleans are SRFI 151's own bindings.
(define-library (srfi 60)
  (reaches nothing)
  (export bitwise-and (rename bitwise-and logand) bitwise-ior (rename bitwise-ior logior)
          bitwise-xor (rename bitwise-xor logxor) bitwise-not (rename bitwise-not lognot)
          bitwise-if (rename bitwise-if bitwise-merge)
          (rename any-bit-set? logtest) (rename any-bit-set? any-bits-set?)
          bit-count (rename bit-count logcount) integer-length
          first-set-bit (rename first-set-bit log2-binary-factors)
          bit-set? (rename bit-set? logbit?) copy-bit
          bit-field (rename bit-field-replace copy-bit-field)
          arithmetic-shift (rename arithmetic-shift ash)
          (rename bit-field-rotate rotate-bit-field) (rename bit-field-reverse reverse-bit-field)
          integer->list list->integer booleans->integer)
  (import (scheme base)
          (scheme case-lambda)
          (srfi 151)
          (only (foster private primitives) %wrong-type))
  (begin
    (define integer->list
      (case-lambda
        ((k)
         "The bits of k as booleans, highest first: as many as it needs, unless a length is given."
         (unless (and (exact-integer? k) (>= k 0))
           (%wrong-type 'integer->list "an exact integer that is not negative" k))
         (integer->list k (integer-length k)))
        ((k length)
         (unless (exact-integer? k) (%wrong-type 'integer->list "an exact integer" k))
         (unless (and (exact-integer? length) (>= length 0))
           (%wrong-type 'integer->list "a length" length))
         (reverse (bits->list k length)))))

    (define (from-booleans who booleans)
      (unless (list? booleans) (%wrong-type who "a list" booleans))
      (for-each (lambda (bit) (unless (boolean? bit) (%wrong-type who "a boolean" bit))) booleans)
      (list->bits (reverse booleans)))

    (define (list->integer booleans)
      "The integer whose bits, highest first, are the list's booleans."
      (from-booleans 'list->integer booleans))

    (define (booleans->integer . booleans)
      "The integer whose bits, highest first, are the arguments."
      (from-booleans 'booleans->integer booleans))))

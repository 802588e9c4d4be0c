;;; SRFI 143, fixnums. The generic operations are at their quickest on fixnums, so most of these are
;;; second names of theirs. A result outside the fixnums' range is then the right bignum.
(define-library (srfi 143)
  (reaches nothing)
  (export fx-width fx-greatest fx-least fixnum?
          (rename = fx=?) (rename < fx<?) (rename > fx>?) (rename <= fx<=?) (rename >= fx>=?)
          (rename zero? fxzero?) (rename positive? fxpositive?) (rename negative? fxnegative?)
          (rename odd? fxodd?) (rename even? fxeven?) (rename max fxmax) (rename min fxmin)
          (rename + fx+) (rename - fx-) fxneg (rename * fx*)
          (rename quotient fxquotient) (rename remainder fxremainder)
          (rename abs fxabs) (rename square fxsquare) (rename exact-integer-sqrt fxsqrt)
          fx+/carry fx-/carry fx*/carry
          (rename bitwise-not fxnot) (rename bitwise-and fxand) (rename bitwise-ior fxior)
          (rename bitwise-xor fxxor) (rename bitwise-if fxif)
          (rename arithmetic-shift fxarithmetic-shift)
          (rename arithmetic-shift fxarithmetic-shift-left) fxarithmetic-shift-right
          (rename bit-count fxbit-count) (rename integer-length fxlength)
          (rename bit-set? fxbit-set?) (rename copy-bit fxcopy-bit)
          (rename first-set-bit fxfirst-set-bit) (rename bit-field fxbit-field)
          (rename bit-field-rotate fxbit-field-rotate)
          (rename bit-field-reverse fxbit-field-reverse))
  (import (scheme base)
          (srfi 151)
          (only (foster private primitives) fixnum?))
  (begin
    ;; It is measured, since one boot image serves machines of every word size.
    (define fx-width
      (do ((width 1 (+ width 1)))
          ((not (fixnum? (arithmetic-shift 1 (- width 1)))) width)))

    (define fx-least (arithmetic-shift -1 (- fx-width 1)))
    (define fx-greatest (bitwise-not fx-least))

    (define (fxneg i)
      "The negation of i."
      (- i))

    (define (fxarithmetic-shift-right i count)
      "i shifted right by count bits, rounding down."
      (arithmetic-shift i (- count)))

    (define (split-carry total)
      (if (fixnum? total)
          (values total 0)
          (let ((carry (arithmetic-shift (- total fx-least) (- fx-width))))
            (values (- total (arithmetic-shift carry fx-width)) carry))))

    (define (fx+/carry i j k)
      "Two fixnums, r and q, such that i + j + k is r + q * 2^fx-width."
      (split-carry (+ i j k)))

    (define (fx-/carry i j k)
      "Two fixnums, r and q, such that i - j - k is r + q * 2^fx-width."
      (split-carry (- i j k)))

    (define (fx*/carry i j k)
      "Two fixnums, r and q, such that i * j + k is r + q * 2^fx-width."
      (split-carry (+ (* i j) k)))))

;;; SRFI 143, fixnums.
(import (scheme base) (srfi 143) (support tap))

(define (both procedure . arguments)
  (call-with-values (lambda () (apply procedure arguments)) list))

(test (if (memq 'ilp32 (features)) 30 62) fx-width)
(test (list (- (expt 2 (- fx-width 1))) (- (expt 2 (- fx-width 1)) 1)) (list fx-least fx-greatest))
(test '(#t #t #f #f #f #f #f)
      (map (lambda (obj) (fixnum? obj))
           (list fx-least fx-greatest (- fx-least 1) (+ fx-greatest 1) 1.0 1/2 'a)))

(test '(#t #f #t #t #f) (list (fx=? 1 1 1) (fx<? 1 1 2) (fx>? 3 2 1) (fx<=? 1 1 2) (fx>=? 1 2 1)))
(test '(#t #f #t #t #f) (list (fxzero? 0) (fxpositive? 0) (fxnegative? -1) (fxodd? -1) (fxeven? 1)))
(test '(5 3) (list (fxmax 3 5 4) (fxmin 3 5 4)))
(test '(7 -1 12 -3 7 49) (list (fx+ 3 4) (fx- 3 4) (fx* 3 4) (fxneg 3) (fxabs -7) (fxsquare 7)))
(test '(-2 -1 (5 7)) (list (fxquotient -5 2) (fxremainder -13 4) (both fxsqrt 32)))
(test "an overflow gives the right bignum" (+ fx-greatest 1) (fx+ fx-greatest 1))
(test-error "division by zero" (fxquotient 1 0))
(test-error "an operand that is no number" (fx+ 'a 1))

(test '(6 0) (both fx+/carry 1 2 3))
(test (list fx-least 1) (both fx+/carry fx-greatest 1 0))
(test (list fx-greatest -1) (both fx-/carry fx-least 0 1))
(test (list fx-least -1) (both fx+/carry fx-least fx-least fx-least))
(test (list 2 (expt 2 (- fx-width 2))) (both fx*/carry fx-least fx-least 2))

(test '(-1 6 14 6 9) (list (fxnot 0) (fxand 14 6) (fxior 10 12) (fxxor 10 12) (fxif 3 1 8)))
(test '(4 32 -3)
      (list (fxarithmetic-shift 8 -1) (fxarithmetic-shift-left 8 2)
            (fxarithmetic-shift-right -5 1)))
(test '(2 2 3 -1) (list (fxbit-count 12) (fxbit-count -13) (fxlength -8) (fxfirst-set-bit 0)))
(test '(#t #b1011) (list (fxbit-set? 3 10) (fxcopy-bit 2 #b1111 #f)))
(test '(3 #b1011 12)
      (list (fxbit-field 6 1 3) (fxbit-field-rotate #b0111 -1 1 4) (fxbit-field-reverse 6 1 4)))

(test-end)

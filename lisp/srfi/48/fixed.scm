;;; The text of ~w,dF: a number with a fixed count of digits after its point.

;; The shortest decimal that reads as this flonum, as an exact number. Rounding that, and not the
;; binary value, makes 2.675 round as it looks.
(define (as-decimal x)
  (string->number (string-append "#e" (number->string x))))

;; No flonum has digits further than this after the point.
(define most-digits 400)

;; For an exact number that is not negative. A tie goes to the even digit.
(define (with-point magnitude digits)
  (let* ((known (min digits most-digits))
         (text (number->string (round (* magnitude (expt 10 known)))))
         (padded (pad-left text (+ known 1) #\0))
         (point (- (string-length padded) known)))
    (string-append (substring padded 0 point) "." (string-copy padded point)
                   (make-string (- digits known) #\0))))

(define (with-exponent magnitude digits)
  (let next ((mantissa magnitude) (exponent 0))
    (cond ((< mantissa 1) (next (* mantissa 10) (- exponent 1)))
          ((>= mantissa 10) (next (/ mantissa 10) (+ exponent 1)))
          (else (let* ((text (with-point mantissa digits))
                       (carried? (char=? (string-ref text 1) #\0)))
                  (string-append (if carried? (with-point 1 digits) text)
                                 "e"
                                 (number->string (if carried? (+ exponent 1) exponent))))))))

(define (fixed-real x width digits)
  (if (finite? x)
      (let* ((sign (if (or (negative? x) (eqv? x -0.0)) "-" ""))
             (magnitude (abs (as-decimal x)))
             (plain (string-append sign (with-point magnitude digits))))
        (if (or (< 0 magnitude #e1e-7)
                (and (>= magnitude #e1e11) (> (string-length plain) width)))
            (string-append sign (with-exponent magnitude digits))
            plain))
      (number->string x)))

(define (fixed-number z width digits)
  (let ((real (fixed-real (inexact (real-part z)) width digits)))
    (if (real? z)
        real
        (let ((imaginary (fixed-real (inexact (imag-part z)) width digits)))
          (string-append real (if (memv (string-ref imaginary 0) '(#\+ #\-)) "" "+") imaginary "i")))))

(define (pad-left text width filler)
  (string-append (make-string (max 0 (- width (string-length text))) filler) text))

;; The count of digits may be #f.
(define (fixed obj width digits)
  (pad-left (cond ((string? obj) obj)
                  ((not (number? obj)) (%wrong-type 'format "a number or a string for ~F" obj))
                  (digits (fixed-number obj width digits))
                  (else (number->string obj)))
            width
            #\space))

;; Scheme's own complex numbers: a Julia set, Newton's basins, all the roots of a polynomial, a
;; contour integral and a Fourier transform of a list.
(define pi (* 4 (atan 1)))

(define (tabulate count make)
  (let loop ((i (- count 1)) (items '()))
    (if (< i 0) items (loop (- i 1) (cons (make i) items)))))

(define (sum-over-grid side measure)
  (define (coordinate i) (- (/ (* 3.0 (+ i 0.3)) side) 1.5))
  (do ((row 0 (+ row 1))
       (total 0 (do ((column 0 (+ column 1))
                     (total total (+ total (measure (make-rectangular (coordinate column) (coordinate row))))))
                    ((= column side) total))))
      ((= row side) total)))

(define (escape-time z)
  (let loop ((z z) (steps 0))
    (if (or (= steps 40) (> (magnitude z) 2.0))
        steps
        (loop (+ (* z z) -0.8+0.156i) (+ steps 1)))))

;; Coefficients are listed from the highest power down.
(define (evaluate-polynomial coefficients z)
  (do ((rest (cdr coefficients) (cdr rest))
       (value (car coefficients) (+ (* value z) (car rest))))
      ((null? rest) value)))

(define (derivative coefficients)
  (let ((degree (- (length coefficients) 1)))
    (tabulate degree (lambda (i) (* (- degree i) (list-ref coefficients i))))))

(define (basin-finder coefficients)
  (let ((slope (derivative coefficients)))
    (lambda (z)
      (let improve ((z z) (left 40))
        (let ((step (/ (evaluate-polynomial coefficients z) (evaluate-polynomial slope z))))
          (cond ((zero? left) 0)
                ((> (magnitude step) 1e-6) (improve (- z step) (- left 1)))
                ((> (real-part z) 0.0) 1)
                ((> (imag-part z) 0.0) 2)
                (else 3)))))))

;; The method of Durand and Kerner.
(define (roots coefficients)
  (define (improve guesses)
    (map (lambda (z)
           (- z (/ (evaluate-polynomial coefficients z)
                   (apply * (map (lambda (other) (if (= other z) 1.0 (- z other))) guesses)))))
         guesses))
  (do ((round 0 (+ round 1))
       (guesses (tabulate (- (length coefficients) 1) (lambda (i) (make-polar 1.3 (+ 0.4 i))))
                (improve guesses)))
      ((= round 40) guesses)))

(define (integrate-round-circle f radius steps)
  (let ((turn (make-polar 1.0 (/ (* 2 pi) steps))))
    (let loop ((i 0) (z radius) (sum 0.0))
      (if (= i steps)
          sum
          (let ((next (* z turn)))
            (loop (+ i 1) next (+ sum (* (f (/ (+ z next) 2.0)) (- next z)))))))))

(define (deal items)
  (if (null? items)
      (values '() '())
      (let-values (((evens odds) (deal (cddr items))))
        (values (cons (car items) evens) (cons (cadr items) odds)))))

(define (fourier samples)
  (if (null? (cdr samples))
      samples
      (let*-values (((evens odds) (deal samples))
                    ((half) (length evens))
                    ((low) (fourier evens))
                    ((high) (map * (fourier odds) (tabulate half (lambda (k) (make-polar 1.0 (/ (* pi (- k)) half)))))))
        (append (map + low high) (map - low high)))))

(define (rounded x) (exact (round (* 100 x))))

(define (figures)
  (list (sum-over-grid 40 escape-time)
        (sum-over-grid 20 (basin-finder '(1.0 0.0 0.0 -1.0)))
        (rounded (apply + (map magnitude (roots '(1.0 -2.0 3.0+1.0i 0.5 -4.0 1.0 7.0)))))
        (rounded (imag-part (integrate-round-circle (lambda (z) (/ (exp z) (- z 0.5))) 2.0 1000)))
        (rounded (apply + (map magnitude (fourier (tabulate 256 (lambda (i) (inexact (modulo (* i i) 17))))))))))

(define (run)
  (do ((i 0 (+ i 1)) (result #f (figures))) ((= i 34) result)))
(define expected '(14715 809 857 1036 1185445))

;;; Random choices that depend only on a seed, and are the same on every machine.
(define-library (native differential random)
  (export seed! random between one-in? pick times shuffle)
  (import (scheme base))
  (begin
    (define state 1)

    ;; Squaring keeps the sequences of neighbouring seeds from being multiples of each other.
    (define (seed! n)
      (set! state (+ 1 (modulo (square (+ (* n 2654435761) 97)) 2147483629))))

    (define (random n)
      (set! state (modulo (* state 48271) 2147483647))
      (modulo (quotient state 16) n))

    (define (between least most) (+ least (random (+ 1 (- most least)))))
    (define (one-in? n) (= 0 (random n)))
    (define (pick items) (list-ref items (random (length items))))

    (define (times count make)
      (do ((i 0 (+ i 1)) (items '() (cons (make) items))) ((= i count) (reverse items))))

    (define (shuffle items)
      (let ((v (list->vector items)))
        (do ((i (- (vector-length v) 1) (- i 1))) ((< i 1) (vector->list v))
          (let ((j (random (+ i 1))) (held (vector-ref v i)))
            (vector-set! v i (vector-ref v j))
            (vector-set! v j held)))))))

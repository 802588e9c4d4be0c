;;; The log of the latest failed callbacks. A failure is a vector, which
;;; ffi/callback/failure-log.c fills.
(define-library (foster private failure-log)
  (export failure-age failure-arguments failure-callback failure-frames failure-message
          failure-number failure-raised failure-thread recent-failures)
  (import (scheme base) (scheme time) (only (srfi 132) list-sort)
          (only (foster private primitives) %failed-callbacks)
          (only (foster private repl frames) frames-of-trace))
  (begin
    (define (failure-number failure) (vector-ref failure 0))
    (define (failure-thread failure) (vector-ref failure 2))
    (define (failure-callback failure) (vector-ref failure 3))
    (define (failure-arguments failure) (vector-ref failure 4))
    (define (failure-raised failure) (vector-ref failure 5))
    (define (failure-message failure) (vector-ref failure 6))

    (define (failure-age failure)
      (quotient (- (current-jiffy) (vector-ref failure 1)) (jiffies-per-second)))

    (define (failure-frames failure)
      (frames-of-trace (vector-ref failure 7)))

    ;; Oldest first.
    (define (recent-failures)
      (list-sort (lambda (a b) (< (failure-number a) (failure-number b))) (%failed-callbacks)))))

;;; A closure that the optimiser has worked on, or around, comes back from an image and runs.
(import (scheme base) (scheme eval) (scheme process-context) (scheme repl) (foster image)
        (support tap))

(define path (string-append (get-environment-variable "TEST_TMPDIR") "/optimised.image"))

(define saved #f)

(define (result-after-loading thunk)
  (set! saved thunk)
  (save-image path)
  (load-image path)
  ((eval 'saved (interaction-environment))))

(define (with-helpers n)
  (define (inner) (* n 2))
  (define (outer) (+ 1 (inner)))
  (lambda () (outer)))
(test "a local procedure that a saved closure calls is saved too" 11
      (result-after-loading (with-helpers 5)))

(define (from-inlined-loop items)
  (car (map (lambda (x) (let ((copy x)) (lambda () (list copy items)))) items)))
(test "a closure made by inlined code has its variables" '(1 (1 2))
      (result-after-loading (from-inlined-loop '(1 2))))

(define (with-folded-variable)
  (define (make n) (lambda () (+ n 1)))
  (make (* 2 3)))
(test "a variable that was folded away has its value" 7 (result-after-loading (with-folded-variable)))

(define (with-dead-assignment n)
  (lambda ()
    (define (never) (set! n 0))
    n))
(test "a variable that only dead code assigns keeps its location" 4
      (result-after-loading (with-dead-assignment 4)))

(test-end)

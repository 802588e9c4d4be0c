;;; Code and macros that use the built-in libraries' syntax survive an image.
(import (scheme base) (scheme eval) (scheme process-context) (scheme repl) (foster image)
        (support tap))

(define path (string-append (get-environment-variable "TEST_TMPDIR") "/syntax.image"))

(define (evaluate . forms) (eval (cons 'begin forms) (interaction-environment)))

(evaluate '(import (foster match) (foster assert) (srfi 145) (only (srfi 26) cut))
          '(define-record-type point (make-point x y) point? (x point-x) (y point-y))
          '(define take-apart
             (match-lambda ((@ point (x (set! store)) (y y)) (store 0) (assert y))
                           (#(a ... b) (assume a))
                           ((_ *** 'goal) 'found)))
          '(define-syntax adder (syntax-rules () ((_ pair) (match-let (((a . b) pair)) (cut + a <>)))))
          '(define level (make-parameter 1))
          '(level 2))
(save-image path)
(evaluate '(define take-apart #f) '(define-syntax adder (syntax-rules ())) '(define level #f))
(load-image path)

(test "a procedure that matches" '(2 (1) found)
      (evaluate '(map take-apart (list (make-point 1 2) #(1 2) '(a (b goal))))))
(test "a macro that expands to match and cut" 3 (evaluate '((adder '(1 . 0)) 2)))
(test "a parameter has the value that it was set to" 2 (evaluate '(level)))

(test-end)

;;; (foster assert), and SRFI 145's assume.
(import (scheme base) (foster assert) (srfi 145) (support tap))

(test "each gives the value" '((2) (2)) (list (assert (memv 2 '(1 2))) (assume (memv 2 '(1 2)) "m")))
(test "the expression is evaluated once" 2
      (let ((n 0)) (assert (begin (set! n (+ n 1)) n)) (assume (begin (set! n (+ n 1)) n))))
(test "messages are evaluated only on failure" '(1 1) (list (assert 1 (car 0)) (assume 1 (car 0))))
(test-error "a failure quotes the expression" "assertion failed: (< 2 1)" (assert (< 2 1)))
(test-error "or has the message" "too small: 2" (assert (< 2 1) "too small:" (+ 1 1)))
(test-error "an assumption has both" "invalid assumption: (< 2 1) \"why\" 2"
            (assume (< 2 1) "why" (+ 1 1)))

(test-end)

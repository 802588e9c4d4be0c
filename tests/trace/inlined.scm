;;; An inlined call is shown as the frame that it would have had, with its own variables.
(import (scheme base) (srfi 1) (srfi 152) (foster repl) (foster trace)
        (repl fixtures talk) (support tap))

(define (names-inside thunk)
  (let ((names (map frame-name (guard (raised (#t (condition-trace raised))) (thunk)))))
    (take-while (lambda (name) (not (eq? name 'outermost))) names)))

(define-syntax test-frames
  (syntax-rules ()
    ((_ claim expected call)
     (test claim 'expected (let () (define (outermost) (list call)) (names-inside outermost))))))

(define (fail x) (car x))

(define (each items)
  (define (visit x) (+ 1 (fail x)))
  (for-each visit items)
  #t)
(test-frames "for-each and what it calls" (fail visit for-each each) (each '(1)))

(define (mapping items)
  (define (visit x) (car x))
  (map visit items))
(test-frames "map, in tail position" (visit map mapping) (mapping '(1)))

(define (by-tail-call x)
  (define (gone x) (fail x))
  (+ 1 (gone x)))
(test-frames "an inlined procedure's tail call replaces it" (fail by-tail-call) (by-tail-call 1))

(define (replaced x)
  (define (one) 1)
  (define (last x) (+ (one) (car x)))
  (last x))
(test-frames "an inlined tail call replaces its caller" (last) (replaced 1))

(define (counting n)
  (define (limit) 0)
  (define (down n) (if (= n (limit)) (car n) (down (- n 1))))
  (+ 1 (down n)))
(test-frames "a procedure that has become a loop" (down counting) (counting 3))

(talk "(define (two-ways first?)
  (list (let ()
          (define (limit) 0)
          (define (down n) (if (= n (limit)) (car n) (down (- n 1))))
          (if first? (down 1) (down 2)))))"
      "(two-ways #f)")
(test-assert "of two calls of a procedure that could be a loop, the right one is shown"
             (has? (talk ",backtrace") "down at <repl>:4:46" "two-ways at <repl>:5:31"))

(define (escaping x)
  (+ 1 (call/cc (lambda (k) (k (fail x))))))
(test-frames "the receiver of an escape" (fail #f escaping) (escaping 1))

(talk "(define (outer a b)
  (define (inner x) (list (car x) x a))
  (let ((a (list b))) (list (inner b) a b)))"
      "(outer 1 2)")
(test "the debugger gives an inlined frame its own variables, and those that it captures"
      "  0  inner at <repl>:2:27\n     a = 1\n     x = 2\n"
      (talk ",frame 0"))
(test-assert "and its caller none of the callee's"
             (let ((text (talk ",frame 1")))
               (and (has? text "outer at <repl>:3:29" "b = 2" "a = (2)") (not (string-contains text "x =")))))

(test-end)

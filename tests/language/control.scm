;; R7RS 6.10 and 4.2.6: application, values, continuations, winds and parameters.
(import (scheme base) (scheme case-lambda) (scheme eval) (support tap))

(define (trail proceed)
  (let ((marks '()))
    (proceed (lambda (mark) (lambda () (set! marks (cons mark marks)))))
    (reverse marks)))

(test '(#t #t #t #t #f #f)
      (map procedure? (list car (lambda () 1) (call/cc values) (make-parameter 1) 'car '(lambda))))

(test 7 (apply + (list 3 4)))
(test 10 (apply + 1 2 '(3 4)))
(test '(1 2) (apply apply list 1 '((2))))
(test "apply takes a long list" 100000 (apply + (make-list 100000 1)))
(test "a rest parameter is a new list" #f (let ((items (list 1 2))) (eq? items (apply list items))))
(test-error "apply wants a list last" "expected a list as the last argument" (apply + 1 2))
(test-error "apply refuses a dotted list" "expected a list" (apply + '(1 . 2)))
(test-error "apply wants a procedure" "apply: expected a procedure, got 3" (apply 3 '()))

(test-error "a call names what it is not" "expected a procedure to call, got 5" (5 1))
(define (two a b) a)
(test-error "too few arguments" "two: expected 2 arguments, got 1" (two 1))
(test-error "too many for a primitive" "car: expected 1 argument, got 2" (car 1 2))
(test-error "too few for a rest list" "at least 1 argument, got 0" ((lambda (a . b) a)))
(test-error "between clauses" "no clause takes 1 argument" ((case-lambda (() 0) ((a b) 2)) 1))

(test 5 (call-with-values (lambda () (values 4 5)) (lambda (a b) b)))
(test -1 (call-with-values * -))
(test '() (call-with-values values list))
(test '(1) (call-with-values (lambda () 1) list))
(test '(1 2 3) (call-with-values (lambda () (call/cc (lambda (k) (k 1 2 3)))) list))
(test '(1 2) (call-with-values (lambda () (dynamic-wind list (lambda () (values 1 2)) list)) list))
(test-error "values are counted" "expected 2 values, got 1" (let-values (((a b) 1)) a))

(test #t (eq? call/cc call-with-current-continuation))
(test -3 (call/cc (lambda (exit) (for-each (lambda (x) (if (negative? x) (exit x))) '(5 -3 -9)))))
(test 'hey (((call/cc (lambda (k) k)) (lambda (x) x)) 'hey))
(test #t (procedure? (call/cc call/cc)))

(test "a continuation can be re-entered, and sees assignments" '(3 2 1 0)
      (let ((k #f) (seen '()))
        (let ((n (call/cc (lambda (c) (set! k c) 0))))
          (set! seen (cons n seen))
          (if (< n 3) (k (+ n 1)) seen))))

(test "re-entry keeps the operands that were already evaluated" '((a 2 c) (a 1 c))
      (let ((k #f) (results '()))
        (let ((result (list 'a (call/cc (lambda (c) (set! k c) 1)) 'c)))
          (set! results (cons result results))
          (if (null? (cdr results)) (k 2) results))))

(test "re-entry restores a loop's variables" '(0 1 2 1 2)
      (let ((k #f) (seen '()))
        (do ((i 0 (+ i 1))) ((= i 3))
          (when (= i 1) (call/cc (lambda (c) (unless k (set! k c)))))
          (set! seen (cons i seen)))
        (if (< (length seen) 5) (k #f) (reverse seen))))

(define (walker tree)
  (define return #f)
  (define (walk tree)
    (cond ((pair? tree) (walk (car tree)) (walk (cdr tree)))
          ((not (null? tree)) (call/cc (lambda (k) (set! next k) (return tree))))))
  (define next (lambda (ignored) (walk tree) (return 'done)))
  (lambda () (call/cc (lambda (k) (set! return k) (next #f)))))

(test "a generator" '(1 2 3 4 done)
      (let ((next (walker '((1 (2)) 3 (4)))))
        (let* ((a (next)) (b (next)) (c (next)) (d (next))) (list a b c d (next)))))

(test "a capture at each level of a deep recursion" 200000
      (let deep ((n 200000)) (if (= n 0) 0 (+ 1 (call/cc (lambda (k) (deep (- n 1))))))))

(test '(in body out) (trail (lambda (mark) (dynamic-wind (mark 'in) (mark 'body) (mark 'out)))))

(test "winds run on escape and on re-entry" '(in one out in two out)
      (trail (lambda (mark)
               (let ((again #f) (times 0))
                 (dynamic-wind (mark 'in)
                               (lambda () ((mark (call/cc (lambda (k) (set! again k) 'one)))))
                               (mark 'out))
                 (set! times (+ times 1))
                 (when (< times 2) (again 'two))))))

(test "a jump leaves and enters only the winds that differ"
      '(outer a b /b /a c /c a b /b /a /outer)
      (trail (lambda (mark)
               (define (within in out thunk) (dynamic-wind (mark in) thunk (mark out)))
               (define back #f)
               (within 'outer '/outer
                       (lambda ()
                         (when (within 'a '/a
                                       (lambda ()
                                         (within 'b '/b
                                                 (lambda () (call/cc (lambda (k) (set! back k) #t))))))
                           (within 'c '/c (lambda () (back #f)))))))))

(test "an after thunk may itself escape" 'second
      (call/cc (lambda (k) (dynamic-wind list (lambda () (k 'first)) (lambda () (k 'second))))))

(define radix (make-parameter 10 (lambda (n) (if (integer? n) (abs n) (error "bad radix" n)))))
(define plain (make-parameter 'top))

(test 3 ((make-parameter -3 abs)))
(test '(2 10) (list (parameterize ((radix -2)) (radix)) (radix)))
(test "values are evaluated outside the bindings" '(2 10)
      (parameterize ((radix 2) (plain (radix))) (list (radix) (plain))))
(test "a body may define" 4 (parameterize () (define x 4) x))
(test "an escape undoes a binding" 10
      (begin (call/cc (lambda (k) (parameterize ((radix 2)) (k #f)))) (radix)))
(test "re-entry restores a binding" '(inner inner)
      (let ((k #f) (seen '()))
        (parameterize ((plain 'inner))
          (call/cc (lambda (c) (set! k c)))
          (set! seen (cons (plain) seen)))
        (if (null? (cdr seen)) (k #f) seen)))
(test "an after thunk has the bindings of its dynamic-wind" 'outer
      (let ((seen #f))
        (call/cc (lambda (k)
                   (parameterize ((plain 'outer))
                     (dynamic-wind list
                                   (lambda () (parameterize ((plain 'inner)) (k #f)))
                                   (lambda () (set! seen (plain)))))))
        seen))
(test-error "a converter may refuse" "bad radix" (parameterize ((radix 'x)) 1))
(test-error "only a parameter can be bound" "expected a parameter" (parameterize ((car 1)) 1))
(test-error "a parameter takes one argument at most" "expected 0 to 1 arguments" (radix 2 3))
(test "a parameter is set through its converter" '(8 8)
      (let ((p (make-parameter 1 abs))) (p -8) (list (p) (parameterize ((plain 0)) (p)))))
(test "setting changes only the binding in force" '(3 10)
      (list (parameterize ((radix 2)) (radix -3) (radix)) (radix)))
(test "the change outlasts the bindings of other parameters" '(5 10)
      (list (parameterize ((radix 2))
              (let nest ((depth 40))
                (if (= depth 0) (radix 5) (parameterize (((make-parameter 0) 1)) (nest (- depth 1)))))
              (radix))
            (radix)))
(test "and an escape" 7
      (parameterize ((radix 2)) (guard (e (#t (radix))) (radix 7) (raise 'out))))
(test "a parameter can be set by apply and map" '(1 2)
      (let ((p (make-parameter 0)))
        (list (begin (apply p '(1)) (p)) (begin (map p '(2)) (p)))))
(test "a value that the converter refuses changes nothing" 10 (guard (e (#t (radix))) (radix 'x)))
(test "a current port can be set" "caught"
      (let ((before (current-output-port)) (port (open-output-string)))
        (current-output-port port)
        (write-string "caught")
        (current-output-port before)
        (get-output-string port)))
(test-error "but only to a port" "expected an output port, got 5" (current-error-port 5))
(test-error "of its direction" "expected an input port" (current-input-port (open-output-string)))

;; A deep continuation lies in several segments, which are cut between frames.
(define (under-frames depth thunk)
  (if (= depth 0) (thunk) (+ 1 (under-frames (- depth 1) thunk))))
(test "a deep continuation can be entered again" '(1002 1001 1000)
      (let* ((again #f) (results '()))
        (let ((result (under-frames 1000 (lambda () (call/cc (lambda (k) (set! again k) 0))))))
          (set! results (cons result results))
          (if (< (length results) 3) (again (length results)) results))))
(test "a continuation may have a frame that is larger than a segment" 405
      (let ((sum `(lambda () (apply + (list ,@(make-list 400 1) (call/cc (lambda (k) (k 0))))))))
        (under-frames 5 (eval sum (environment '(scheme base))))))

(test-end)

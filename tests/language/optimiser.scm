;;; The optimiser does its work, as ,disassemble shows, and leaves each result as it would be.
(import (scheme base) (scheme case-lambda) (scheme eval) (scheme process-context) (srfi 1)
        (srfi 152) (foster repl) (repl fixtures talk) (support tap))

;;; What it does

(talk "(import (scheme case-lambda) (srfi 1))")

(define (listing text)
  (talk (string-append ",disassemble " text)))

(define (lacks? text . parts)
  (and (has? text "return") (not (any (lambda (part) (string-contains text part)) parts))))

(define optimising?
  (not (string-contains (or (get-environment-variable "FOSTER_OPTIONS") "") "optimise=no")))

(define-syntax test-listing
  (syntax-rules ()
    ((_ claim (check text part ...))
     (if optimising?
         (test-assert claim (check (listing text) part ...))
         (test-skip claim "the optimiser is off")))))

(test-listing "for-each and its lambda become a loop"
  (lacks? "(lambda (v l) (for-each (lambda (i) (vector-set! v i 0)) l))" "closure" "call_global"))
(test-listing "an instruction says where it was inlined from"
  (has? "(lambda (v l) (for-each (lambda (i) (vector-set! v i 0)) l))" "in lambda in for-each"))
(test-listing "a primitive is inlined in fold"
  (has? "(lambda (l) (fold + 0 l))" "add r" "in fold"))
(test-listing "map does not call its lambda"
  (has? "(lambda (l) (map (lambda (x) (* x x)) l))" "in map" "in lambda"))
(test-listing "a small local procedure is copied to each call"
  (lacks? "(lambda (a b) (define (f x) (* x b)) (+ (f a) (f b)))" "closure" "call"))
(test-listing "procedures that call each other in turn become one loop"
  (lacks? "(lambda (n yes) (define (e n) (if (= n 0) yes (o (- n 1))))
                           (define (o n) (if (= n 0) #f (e (- n 1))))
                           (cons (e n) n))"
          "closure" "call"))
(test-listing "a variable that is defined after its first mention has no box"
  (lacks? "(lambda (a) (define (f) b) (define b (car a)) (cons f f))" "box"))
(test-listing "an escape captures nothing"
  (lacks? "(lambda (l) (call/cc (lambda (k) (for-each (lambda (x) (if x (k x))) l) #f)))"
          "closure" "continuation"))
(test-listing "values in sight need no object"
  (lacks? "(lambda (x) (let-values (((a b) (if x (values 1 x) (values x 2)))) (cons a b)))"
          "values" "call"))
(test-listing "a small procedure is copied into a closure"
  (has? "(lambda (n) (define (f x) (* x n)) (lambda (y) (f y)))" "in f"))
(test-listing "a comparison of three is no call" (lacks? "(lambda (x) (<= 0 x 9))" "call"))
(test-listing "a constant call is folded"
  (has? "(lambda () (let ((n 6)) (* n 7)))" " 42 " "folded from (* n 7)"))

;;; What it leaves as it was

(define (opaque x) x)

(define (logged procedure)
  (let* ((log '())
         (result (procedure (lambda (x) (set! log (cons x log)) x))))
    (list result (reverse log))))

(test "map calls in order" '((2 4 6) (1 2 3))
      (logged (lambda (note) (map (lambda (x) (* 2 (note x))) '(1 2 3)))))
(test "map takes a list of any length" '(#t #t #t #t #t)
      (map (lambda (n) (equal? (map (lambda (x) (+ x 1)) (iota n)) (iota n 1)))
           '(0 999 1000 1001 300000)))
(test-error "and checks the end of a long one" "expected a list"
            (map (lambda (x) x) (append (iota 2000) 'end)))
(test "a second return into map leaves the first result alone" '((1 20 3) (1 2 3))
      (let ((again #f) (results '()))
        (let ((result (map (lambda (x) (call/cc (lambda (k) (when (= x 2) (set! again k)) x)))
                           '(1 2 3))))
          (set! results (cons result results))
          (if (null? (cdr results)) (again 20) results))))
(test "each turn of an inlined loop has variables of its own" '(13 12 11)
      (let ((thunks '()))
        (for-each (lambda (x) (set! thunks (cons (lambda () (set! x (+ x 10)) x) thunks))) '(1 2 3))
        (map (lambda (thunk) (thunk)) thunks)))
(test "any's last call is still a tail call" 'done
      (let down ((n 5000000))
        (if (= n 0) 'done (any (lambda (x) (down (- n x))) '(1)))))
(test "a copy of a loop's variable keeps its value while the next is computed" '(3 2)
      (let loop ((a 0) (b 0))
        (let ((old a))
          (if (= a 3) (list a b) (loop (+ a 1) old)))))
(test "a copied procedure does not duplicate the call of one that it calls" '((1 2) (1 2))
      (logged (lambda (note)
                (define (once x) (do ((i 0 (+ i 1))) ((= i 2) (note x))))
                (define (twice x) (once x))
                (let* ((a (twice 1)) (b (twice 2))) (list a b)))))
(test "a case-lambda's clause is chosen" '(one two many)
      (let ((f (case-lambda ((a) 'one) ((a b) 'two) (rest 'many))))
        (list (f 1) (f 1 2) (f))))
(test "an assigned procedure is not inlined" '(1 2)
      (let ()
        (define (f) 1)
        (let ((first (f))) (set! f (lambda () 2)) (list first (f)))))
(test-error "a wrong count of arguments is still an error" "expected 1 argument"
            (let () (define (f x) x) (f 1 2)))
(test-error "so is a use before the definition" "before its definition"
            (let () (define (f) b) (define a (f)) (define b (opaque 1)) a))
(test-error "and a constant call that fails, but only when it runs" "zero"
            (let ((f (lambda () (quotient 1 0)))) (opaque f) (f)))
(test "a comparison of three holds if both halves do" '(#f #t #t #f #f)
      (map (lambda (x) (<= 0 x 9)) '(-1 0 9. 10 +nan.0)))
(test-error "and checks its last operand even when it knows the answer" "expected a real number"
            (< 2 (opaque 1) (opaque 'x)))
(test "definitions run in order" '(3 (1 2))
      (logged (lambda (note)
                (define (sum) (+ a b))
                (define a (note 1))
                (define b (note 2))
                (sum))))
(test "an escape leaves a half-made call" 'out
      (call/cc (lambda (k) (list 1 (vector 2 (k 'out)) 3))))
(test "an escape through a wind runs it" '(out (in after))
      (logged (lambda (note)
                (call/cc (lambda (k)
                           (dynamic-wind (lambda () (note 'in))
                                         (lambda () (k 'out))
                                         (lambda () (note 'after))))))))
(test "an escape from inside map's recursion works" 2
      (call/cc (lambda (k) (map (lambda (x) (if (= x 2) (k x) x)) '(1 2 3)))))
(test "an escape carries values past an inner let-values" '(1 2)
      (let-values (((a b) (call/cc (lambda (k)
                                     (let-values (((x y z) (k (values 1 2)))) (values z y))))))
        (list a b)))
(test "values come out of a loop and of a call" '((3 x) (1 1))
      (map (lambda (n)
             (let-values (((a b) (let loop ((i 0))
                                   (cond ((= n 0) (floor/ 3 2))
                                         ((= i n) (values i 'x))
                                         (else (loop (+ i 1)))))))
               (list a b)))
           '(3 0)))
(test-error "a wrong count of values is still an error" "expected 2 values, got 3"
            (let-values (((a b) (values 1 2 3))) a))
(test "a long chain of local procedures compiles" 1000
      (let ((name (lambda (i) (string->symbol (string-append "f" (number->string i))))))
        (eval `(let ()
                 ,@(list-tabulate 1000 (lambda (i) `(define (,(name i) x) (+ 1 (,(name (+ i 1)) x)))))
                 (define (f1000 x) x)
                 (f0 0))
              (environment '(scheme base)))))

(define (defined-again)
  (define again #f)
  (define readers '())
  (define (read-later) later)
  (define later (call/cc (lambda (k) (set! again k) 0)))
  (set! readers (cons read-later readers))
  (if (< later 2) (again (+ later 1)) (map (lambda (read) (read)) readers)))
(test "an earlier procedure sees a definition that a continuation runs again" '(2 2 2) (defined-again))

(test-end)

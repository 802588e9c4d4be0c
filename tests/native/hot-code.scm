;;; Hot procedures get machine code, and behave as they did before. Each claim warms a procedure up
;;; on one kind of input, and then gives it what its machine code has guessed against.
(import (scheme base) (scheme case-lambda) (scheme eval) (srfi 1)
        (srfi 152) (foster control) (foster gc) (foster repl) (foster threads) (foster trace)
        (repl fixtures talk) (support machine-code) (support tap))

(define (warm thunk)
  (do ((i 0 (+ i 1)) (result #f (thunk))) ((= i 2000) result)))

;;; What is compiled

(talk "(define (twice x) (* 2 x))"
      "(define-record-type point (make-point x) point? (x point-x))"
      "(define (sum n) (do ((i 0 (+ i 1)) (s 0 (+ s (twice (point-x (make-point i)))))) ((= i n) s)))"
      "(define (idle) 1)"
      "(apply sum '(2000))")

(define (listing name) (talk (string-append ",disassemble " name)))

(define-syntax test-compiled
  (syntax-rules ()
    ((_ claim expression)
     (if compiling?
         (test-assert claim expression)
         (test-skip claim "no machine code runs here")))))

(test-compiled "a loop is compiled during its first call, with what it calls inlined"
               (has? (listing "sum") "machine code" "make-point" "point-x" "twice"))
(test-compiled "a procedure that has not run is not compiled"
               (not (string-contains (listing "idle") "machine code")))
(test-compiled "wrong guesses lead to a new version"
               (let ((before (listing "sum")))
                 (talk "(define (twice x) (+ x x 0.5))" "(apply sum '(2000))")
                 (and (has? (listing "sum") "machine code") (not (string=? (listing "sum") before)))))

;;; Redefinition

(define (leaf x) (+ x 1))
(define (caller x) (* 2 (leaf x)))
(warm (lambda () (caller 1)))
(set! leaf (lambda (x) (- x 1)))
(test "the next call sees a new value of an inlined procedure" 8 (caller 5))

(test-compiled "a procedure that has been redefined once is inlined again"
               (begin (talk "(define (half x) (/ x 2.0))"
                            "(define (halves n) (do ((i 0 (+ i 1)) (s 0.0 (+ s (half i)))) ((= i n) s)))"
                            "(apply halves '(2000))" "(define (half x) (* x 0.5))" "(apply halves '(2000))")
                      (has? (listing "halves") "machine code" "half")))

(define (step) 1)
(define (steps n)
  (do ((i 0 (+ i 1)) (total 0 (+ total (step)))) ((= i n) total)
    (when (= i 5000) (set! step (lambda () 0)))))
(test "so does the loop that assigns it" 5000 (steps 10000))

(define (go-on?) #t)
(define turns 0)
(define (spin) (let loop () (set! turns (+ turns 1)) (if (go-on?) (loop) 'stopped)))
(test "and a loop on another thread" 'stopped
      (let ((other (thread-start! (make-thread spin))))
        (let wait () (when (< turns 10000) (thread-yield!) (wait)))
        (set! go-on? (lambda () #f))
        (thread-join! other)))

(define held (let ((data (list 1 2))) (lambda () (car data))))
(define (use-held) (+ 1 (held)))
(warm use-held)
(test "a caller's machine code does not keep a replaced closure alive" #f
      (let ((weak (make-weak-reference held)))
        (set! held #f)
        (collect-garbage)
        (collect-garbage)
        (procedure? (weak-reference-ref weak))))

(define constant #f)
(define (use-constant) (+ 1 (constant)))
(define (define-constant!)
  (let ((data (make-vector 10000 0)))
    (set! constant (eval `(lambda () (vector-length ',data)) (environment '(scheme base))))
    (make-weak-reference data)))

;; Only another thread touches the procedure, since stale words in this one's C frames are roots.
(define (use-and-replace-constant!)
  (let ((weak (define-constant!)))
    (warm use-constant)
    (set! constant #f)
    weak))
(define weak-constant (thread-join! (thread-start! (make-thread use-and-replace-constant!))))
(collect-garbage)
(test "nor a replaced procedure's large constant" #f (vector? (weak-reference-ref weak-constant)))

;;; Numbers

(define (product a b) (* (+ a 0) (+ b 0)))
(warm (lambda () (product 3 4)))
(test "an overflowing product leaves its factors intact" -11529215046068466515
      (product 5 -2305843009213693303))

(define (add a b) (+ a b))
(test "one operation sees each kind of number in turn" '(3 3.5 3.5 3/2 3+i 3)
      (map (lambda (a b) (warm (lambda () (add a b)))) '(1 1.5 1 1/2 1+i 1) '(2 2.0 2.5 1 2 2)))

(define (grow start factor n) (do ((i 0 (+ i 1)) (x start (* x factor))) ((= i n) x)))
(test "a loop's variable overflows into bignums" (expt 3 700) (begin (grow 1 1 1000) (grow 1 3 700)))
(test "an unboxed flonum passes out of the range of immediates" (expt 2.0 1000) (grow 1.0 2.0 1000))

(define (above? n x) (> n x))
(warm (lambda () (above? 1 0.5)))
(test "a large fixnum is compared with a flonum exactly" #t
      (above? (+ (expt 2 53) 1) (expt 2.0 53)))

(define (two-types start n)
  (let loop ((i start) (sum start)) (if (< i n) (loop (+ i 1) (+ sum 0.5)) sum)))
(test "two variables that start as one value take different types" 500.0 (two-types 0 1000))

(define (replaced-by x)
  (* (+ 1.0 x) (do ((i 0 (+ i 1)) (last 0 x)) ((= i 3) last))))
(test "a constant on the way into a loop is replaced by a flonum" 6.0 (warm (lambda () (replaced-by 2.0))))

(define (scale a itself?) (* a (if itself? a 1.5)))
(define seven (vector 7))
(test "an operand that was guessed to be a flonum turns out to be the other operand" 49
      (begin (scale 2 #f)
             (do ((i 0 (+ i 1)) (result #f (and (> i 500) (scale (vector-ref seven 0) #t))))
                 ((= i 1000) result))))

;;; Errors

(define (first-of x) (car x))
(define (one-more x) (+ 1 (first-of x)))
(define (outermost x) (list (one-more x)))
(define (failure-of thunk)
  (guard (raised (#t (cons (error-object-message raised)
                           (map (lambda (frame) (list (frame-name frame) (frame-column frame)))
                                (take (condition-trace raised) 3)))))
    (thunk)))
(warm (lambda () (outermost '(1))))
(test "an error in an inlined procedure has all its frames"
      '("car: expected a pair, got" (first-of 22) (one-more 27) (outermost 29))
      (failure-of (lambda () (outermost 5))))

(test-error "a deadline ends a loop that calls nothing" "deadline"
            (with-deadline 0.05 (lambda () (let loop ((x 0.0)) (loop (+ x 1.0))))))
(test-error "and one that only re-enters a continuation" "deadline"
            (with-deadline 0.05 (lambda () (let ((k (call/cc values))) (k k)))))

;;; Calls

(define (wide n)
  (if (= n 0)
      0
      (apply + (list n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n
                     n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n n
                     n (wide (- n 1))))))
(test "large frames grow the stack" (* 79 (/ (* 3000 3001) 2)) (wide 3000))

(define (many a b c d e f g h . more) (list a h more))
(define either (case-lambda ((a) 'one) ((a b) 'two) (all all)))
(test "arguments past the registers, rest lists and clauses" '((1 8 ()) (1 8 (9 10)) one two (1 2 3))
      (warm (lambda ()
              (list (many 1 2 3 4 5 6 7 8) (many 1 2 3 4 5 6 7 8 9 10)
                    (either 1) (either 1 2) (either 1 2 3)))))

(define (gather a b c d e f g h i j k l m n o) (reverse (list a b c d e f g h i j k l m n o)))
(define (spread receiver x)
  (receiver (* x 1.) (* x 2.) (* x 3.) (* x 4.) (* x 5.) (* x 6.) (* x 7.) (* x 8.) (* x 9.)
            (* x 10.) (* x 11.) (* x 12.) (* x 13.) (* x 14.) (* x 15.)))
(test-assert "a tail call keeps its boxed flonums through collections"
             (let ((wanted (spread gather 1e200)))
               (let again ((left 200000))
                 (or (= left 0) (and (equal? (spread gather 1e200) wanted) (again (- left 1)))))))

;; An exit from `successor` has the interpreter go on in a frame that machine code began.
(define-syntax with-wide-frame
  (syntax-rules ()
    ((_ v expression)
     (let ((a (car v)) (b (car v)) (c (car v)) (d (car v)) (e (car v)) (f (car v)) (g (car v))
           (h (car v)) (i (car v)) (j (car v)) (k (car v)) (l (car v)) (m (car v)) (n (car v))
           (o (car v)) (p (car v)) (q (car v)) (r (car v)) (s (car v)) (t (car v)) (u (car v)))
       (+ expression a b c d e f g h i j k l m n o p q r s t u)))))
(define (successor x) (+ x 1))
(define (wide-leaf v) (with-wide-frame v (length v)))
(define (wide-caller v) (with-wide-frame v (wide-leaf v)))
(define (exiting x primitive callee v)
  (let ((next (successor x))) (with-wide-frame v (begin (primitive 1) (+ (callee v) next)))))
(define (at-depth n x)
  (if (= n 0) (- (exiting x abs wide-caller '(0)) 1) (- (at-depth (- n 1) x) 0)))
(warm (lambda () (at-depth 1 1)))
(test-assert "frames that machine code began near the stack's limit stay within the stack"
             (every (lambda (depth) (= (reset (at-depth depth 1/2)) 3/2)) (iota 80)))

(define (halves n) (if (odd? n) (halves (- n 1)) (begin (list (either n)) (values (/ n 2) n))))
(define (taken-apart n) (let-values (((half whole) (halves n))) (+ half whole)))
(define (kept n) (call-with-values (lambda () (halves n)) list))
(test "one procedure returns values to callers of both kinds" '(15 (5 10))
      (warm (lambda () (list (taken-apart 11) (kept 11)))))

(define (re-entered firsts)
  (let* ((again #f)
         (seen '())
         (x (+ 1 (call/cc (lambda (k) (set! again k) 0)))))
    (set! seen (cons x seen))
    (if (null? firsts)
        seen
        (let ((next (car firsts))) (set! firsts (cdr firsts)) (again next)))))
(warm (lambda () (re-entered '(1))))
(test "a continuation returns other types to a compiled frame" '(3/2 1.5 1) (re-entered '(0.5 1/2)))

(define (delimited x) (+ 1 (reset (* 2 (shift k (either (k x)) x)))))
(test "control passes between activations in machine code" 6 (warm (lambda () (delimited 5))))

(test-end)

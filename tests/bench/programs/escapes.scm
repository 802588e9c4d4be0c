;; call/cc in tight loops. Each continuation is used once, to escape, and most are passed to other
;; procedures.
(define (takeuchi k x y z)
  (if (< y x)
      (let* ((a (call/cc (lambda (k) (takeuchi k (- x 1) y z))))
             (b (call/cc (lambda (k) (takeuchi k (- y 1) z x))))
             (c (call/cc (lambda (k) (takeuchi k (- z 1) x y)))))
        (takeuchi k a b c))
      (k z)))

(define (add-and-return k a b) (k (+ a b)))

(define (count-up limit)
  (let loop ((i 0) (total 0))
    (if (= i limit)
        total
        (loop (+ i 1) (call/cc (lambda (k) (add-and-return k total i)))))))

(define (find-first ok? items)
  (call/cc (lambda (return)
             (for-each (lambda (item) (when (ok? item) (return item))) items)
             #f)))

(define (sum-of-least-factors limit)
  (do ((n 2 (+ n 1))
       (total 0 (+ total (or (find-first (lambda (p) (zero? (remainder n p))) '(2 3 5 7 11 13)) 0))))
      ((= n limit) total)))

;; A loop with break and continue.
(define (for-range from to body)
  (call/cc (lambda (break)
             (do ((i from (+ i 1))) ((= i to))
               (call/cc (lambda (continue) (body i break continue)))))))

(define (count-coprimes limit)
  (let ((count 0))
    (for-range 1 limit
               (lambda (a break continue)
                 (for-range 1 limit
                            (lambda (b break continue)
                              (when (> b a) (break #f))
                              (unless (= (gcd a b) 1) (continue #f))
                              (set! count (+ count 1))))))
    count))

(define (tree-product tree give-up)
  (cond ((pair? tree) (* (tree-product (car tree) give-up) (tree-product (cdr tree) give-up)))
        ((null? tree) 1)
        ((zero? tree) (give-up 0))
        (else tree)))

(define (sum-of-products limit)
  (do ((i 0 (+ i 1))
       (total 0 (+ total (call/cc (lambda (k) (tree-product `((1 2) (3 (,(modulo i 3)) 2)) k))))))
      ((= i limit) total)))

;; Backtracking, where a dead end calls the continuation of the last choice.
(define (queens size)
  (define (check column placed fail)
    (do ((rest placed (cdr rest)) (distance 1 (+ distance 1))) ((null? rest))
      (when (or (= (car rest) column) (= (abs (- (car rest) column)) distance)) (fail #f))))
  (define (place row placed succeed)
    (when (= row size) (succeed placed))
    (do ((column 0 (+ column 1))) ((= column size) #f)
      (call/cc (lambda (fail)
                 (check column placed fail)
                 (place (+ row 1) (cons column placed) succeed)))))
  (call/cc (lambda (succeed) (place 0 '() succeed))))

(define (figures)
  (list (call/cc (lambda (k) (takeuchi k 18 12 6)))
        (count-up 50000)
        (sum-of-least-factors 10000)
        (count-coprimes 100)
        (sum-of-products 5000)
        (queens 8)))

(define (run)
  (do ((i 0 (+ i 1)) (result #f (figures))) ((= i 17) result)))
(define expected '(7 1249975000 25369 3004 59988 (3 1 6 2 5 7 4 0)))

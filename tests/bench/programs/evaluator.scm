;; An evaluator that turns each expression into a closure once, and then runs the closures.
(define-record-type global (make-global value) global? (value global-value set-global-value!))

(define globals
  (map (lambda (entry) (cons (car entry) (make-global (cdr entry))))
       `((+ . ,+) (- . ,-) (* . ,*) (< . ,<) (= . ,=) (remainder . ,remainder) (cons . ,cons)
         (car . ,car) (cdr . ,cdr) (null? . ,null?) (list . ,list))))

(define (find-global name)
  (unless (assq name globals) (set! globals (cons (cons name (make-global #f)) globals)))
  (cdr (assq name globals)))

;; A frame is a vector, whose first element is the enclosing frame.
(define (locate name scope)
  (let outer ((scope scope) (depth 0))
    (if (null? scope)
        (values #f #f)
        (let inner ((names (car scope)) (index 1))
          (cond ((null? names) (outer (cdr scope) (+ depth 1)))
                ((eq? (car names) name) (values depth index))
                (else (inner (cdr names) (+ index 1))))))))

(define (ancestor frame depth) (if (= depth 0) frame (ancestor (vector-ref frame 0) (- depth 1))))

(define (analyze-variable name scope)
  (let-values (((depth index) (locate name scope)))
    (case depth
      ((#f) (let ((cell (find-global name))) (lambda (frame) (global-value cell))))
      ((0) (lambda (frame) (vector-ref frame index)))
      ((1) (lambda (frame) (vector-ref (vector-ref frame 0) index)))
      (else (lambda (frame) (vector-ref (ancestor frame depth) index))))))

(define (analyze-assignment name value scope)
  (let-values (((depth index) (locate name scope)))
    (if depth
        (lambda (frame) (vector-set! (ancestor frame depth) index (value frame)))
        (let ((cell (find-global name))) (lambda (frame) (set-global-value! cell (value frame)))))))

(define (analyze-body forms scope)
  (let ((first (analyze (car forms) scope)))
    (if (null? (cdr forms))
        first
        (let ((rest (analyze-body (cdr forms) scope)))
          (lambda (frame) (first frame) (rest frame))))))

(define (analyze-lambda names forms scope)
  (let ((body (analyze-body forms (cons names scope))))
    (case (length names)
      ((1) (lambda (frame) (lambda (a) (body (vector frame a)))))
      ((2) (lambda (frame) (lambda (a b) (body (vector frame a b)))))
      (else (lambda (frame) (lambda arguments (body (apply vector frame arguments))))))))

(define (analyze-call operator . operands)
  (case (length operands)
    ((1) (let ((a (car operands))) (lambda (frame) ((operator frame) (a frame)))))
    ((2) (let ((a (car operands)) (b (cadr operands)))
           (lambda (frame) ((operator frame) (a frame) (b frame)))))
    (else (lambda (frame) (apply (operator frame) (map (lambda (operand) (operand frame)) operands))))))

(define (analyze x scope)
  (define (part x) (analyze x scope))
  (cond ((symbol? x) (analyze-variable x scope))
        ((not (pair? x)) (lambda (frame) x))
        (else
         (case (car x)
           ((quote) (let ((datum (cadr x))) (lambda (frame) datum)))
           ((if) (let ((test (part (cadr x))) (then (part (caddr x))) (otherwise (part (cadddr x))))
                   (lambda (frame) (if (test frame) (then frame) (otherwise frame)))))
           ((set!) (analyze-assignment (cadr x) (part (caddr x)) scope))
           ((define) (part `(set! ,(caadr x) (lambda ,(cdadr x) ,@(cddr x)))))
           ((lambda) (analyze-lambda (cadr x) (cddr x) scope))
           ((let) (part `((lambda ,(map car (cadr x)) ,@(cddr x)) ,@(map cadr (cadr x)))))
           (else (apply analyze-call (map part x)))))))

(define program
  '((define (range from to) (if (< from to) (cons from (range (+ from 1) to)) '()))
    (define (keep ok? items)
      (if (null? items)
          '()
          (let ((rest (keep ok? (cdr items)))) (if (ok? (car items)) (cons (car items) rest) rest))))
    (define (reduce f total items) (if (null? items) total (reduce f (f total (car items)) (cdr items))))
    (define (sieve items)
      (if (null? items)
          '()
          (cons (car items) (sieve (keep (lambda (n) (< 0 (remainder n (car items)))) (cdr items))))))
    (define (choose n k) (if (= k 0) 1 (if (= k n) 1 (+ (choose (- n 1) k) (choose (- n 1) (- k 1))))))
    (define (account balance) (lambda (amount) (set! balance (+ balance amount)) balance))
    (list (reduce + 0 (sieve (range 2 500)))
          (choose 15 7)
          (let ((deposit (account 0))) (reduce (lambda (last n) (deposit (* n n))) 0 (range 0 2000))))))

(define (run)
  (do ((i 0 (+ i 1)) (result #f ((analyze-body program '()) #f))) ((= i 26) result)))
(define expected '(21536 6435 2664667000))

;;; Draws a procedure that uses C's data and functions in branches, loops and inlined procedures, with
;;; more pointers and flonums live than there are registers.
;;;
;;; It takes two pointers to a struct node, an integer, a real and a boolean, and calls note! with what
;;; it finds. It may fail, but it stays within the memory that hot-programs.scm gives it.
(define-library (ffi programs generate)
  (export draw-procedure)
  (import (scheme base) (srfi 1) (native differential random))
  (begin
    ;; A scope lists (name . kind), where a kind is node, ints, integer, real or boolean.
    ;; The only kind that may have no entry is ints, for which there is a global variable.
    (define (variable kind scope)
      (let ((names (filter-map (lambda (entry) (and (eq? (cdr entry) kind) (car entry))) scope)))
        (if (null? names) 'ints (pick names))))

    (define (numbered-name n) (string->symbol (string-append "v" (number->string n))))
    (define (new-name scope) (numbered-name (length scope)))

    (define-syntax one-of
      (syntax-rules () ((_ expression ...) ((pick (list (lambda () expression) ...))))))

    ;;; Expressions

    (define (draw kind scope depth)
      (define (inner kind) (draw kind scope (- depth 1)))
      (cond ((or (<= depth 0) (one-in? 3)) (variable kind scope))
            ((one-in? 8) `(if ,(inner 'boolean) ,(inner kind) ,(inner kind)))
            ((one-in? 12) `(,(pick '(itself noted opaque)) ,(inner kind)))
            (else (draw-operation kind inner))))

    ;; Only an index into the global array or into a row is checked, so the others are kept small.
    (define (place kind inner)
      (define (node-and . steps)
        (one-of (cons (inner 'node) steps)
                (cons* (inner 'node) (one-of (random 2) `(if ,(inner 'boolean) 0 1)) steps)
                (cons* (inner 'node) ''next steps)
                (cons* 'nodes (one-of (random 4) 'n) steps)))
      (case kind
        ((integer) (one-of (node-and (pick '('count 'tiny 'large)))
                           (node-and ''row (one-of (random 3) 'n))
                           (node-and ''items (random 2))
                           (list (inner 'ints) (random 2))))
        ((real) (node-and (pick '('weight 'single))))
        ((boolean) (node-and ''marked))
        ((ints) (node-and ''items))
        ((node) (node-and ''next))))

    (define (draw-operation kind inner)
      (if (one-in? 2)
          `(c-ref ,@(place kind inner))
          (case kind
            ((integer) (one-of (random 3)
                               `(,(pick '(+ -)) ,(inner 'integer) ,(inner 'integer))
                               `(echo-integer ,(inner 'integer))
                               `(sum-of-row ,(inner 'node))))
            ((real) (one-of (pick '(0.5 2 1e200))
                            `(,(pick '(+ *)) ,(inner 'real) ,(inner (pick '(real integer))))
                            `(,(pick '(echo-double echo-float)) ,(inner (pick '(real integer))))
                            (let ((n (inner 'integer)) (x (inner 'real)) (p (inner 'ints)))
                              `(mix 1 "text" ,(pick (list n x)) #f ,(pick (list n x)) 2 ,p
                                    ,(inner 'boolean) "more"))))
            ((boolean) (one-of `(< ,(inner 'integer) ,(inner 'real))
                               `(eq? ,(inner 'node) ,(inner 'node))
                               `(c-pointer=? ,(inner 'node) ,(inner 'node))
                               `(not ,(inner (pick '(node boolean))))))
            ((ints) (one-of `(c-address-of ,(inner 'node) 'count) `(c-ref ,(inner 'node) 'row)))
            ((node) (one-of `(echo-node ,(inner 'node))
                            `(or (c-ref ,(inner 'node) 'next) ,(inner 'node))
                            `(c-address-of ,(inner 'node) 0)
                            `(c-ref nodes ,(random 4))
                            `(second-next ,(inner 'node)))))))

    ;;; Statements

    (define (draw-kind) (pick '(node node node ints integer real real boolean)))

    (define (draw-statement scope depth)
      (define (expression kind) (draw kind scope 2))
      (define (simple)
        (let ((kind (draw-kind)))
          (one-of `(note! ,(expression kind))
                  `(note! ,(expression (pick '(integer real))))
                  `(c-set! ,@(place kind (lambda (kind) (draw kind scope 1))) ,(expression kind)))))
      (define (binding)
        (let* ((kind (draw-kind))
               (name (new-name scope))
               (init (expression kind))
               (body (draw-statements (cons (cons name kind) scope) (- depth 1))))
          `(let ((,name ,init)) ,@(if (memq kind '(node ints)) `((when ,name ,@body)) body))))
      (define (loop)
        (let* ((kind (pick '(node node real)))
               (name (new-name scope))
               (within (cons (cons name kind) scope)))
          `(do ((i 0 (+ i 1)) (,name ,(expression kind) ,(draw kind within 1)))
               ((= i ,(one-of 2 'n)))
             ,@(draw-statements within (- depth 1)))))
      (define (crowd)
        (let* ((kind (pick '(node real)))
               (names (map numbered-name (iota (between 8 18) (length scope)))))
          (fold (lambda (name body)
                  `(let ((,name ,(draw-operation kind (lambda (kind) (variable kind scope)))))
                     (when ,name ,body)))
                `(begin ,(simple) ,@(map (lambda (name) `(note! ,name)) (shuffle names)))
                names)))
      (cond ((or (<= depth 0) (one-in? 3)) (simple))
            ((one-in? 12) (crowd))
            (else (one-of (binding) (binding) (loop)
                          `(if ,(expression 'boolean)
                               ,(draw-statement scope (- depth 1))
                               ,(draw-statement scope (- depth 1)))))))

    (define (draw-statements scope depth)
      (times (between 1 3) (lambda () (draw-statement scope depth))))

    (define (draw-procedure)
      `(lambda (p q n x flag)
         ,@(draw-statements '((p . node) (q . node) (n . integer) (x . real) (flag . boolean)) 3)))))

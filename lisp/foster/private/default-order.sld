;;; How SRFI 128's default comparators compare and hash. `registered` is always a thunk that lists
;;; the comparators for other types, since a sandbox has a list of its own.
;;;
;;; An *order* is a negative number if the first object comes first, zero if the two are equal, and
;;; otherwise a positive number.
(define-library (foster private default-order)
  (export default-equal? default-order equal-order eqv-order default-hash-of
          register! host-registry registered-by-host)
  (import (foster private primitives)
          (foster private comparator)
          (only (foster private lists) vector-map)
          (only (srfi 69) make-hash-table hash-table-ref/default hash-table-set!))
  (begin
    ;;; Registered comparators

    (define host-registry (make-atomic-box '()))

    (define (registered-by-host)
      (atomic-box-ref host-registry))

    ;; Adds to a list in an atomic box, the newest first. Says whether the comparator is new to it.
    (define (register! box comparator)
      (unless (comparator? comparator)
        (%wrong-type 'comparator-register-default! "a comparator" comparator))
      (when (default-comparator? comparator)
        (%wrong-type 'comparator-register-default! "a comparator for a new type" comparator))
      (let ((known (atomic-box-ref box)))
        (and (not (memq comparator known))
             (or (eq? known (atomic-box-compare-and-swap! box known (cons comparator known)))
                 (register! box comparator)))))

    ;; The tail of the list that begins with the object's comparator, or the empty list.
    (define (from-comparator-of object comparators)
      (if (or (null? comparators) ((bundled-type-test (car comparators)) object))
          comparators
          (from-comparator-of object (cdr comparators))))

    ;;; Objects whose parts do not count

    (define other-rank 9)

    (define (rank object)
      (cond ((number? object) 6)
            ((symbol? object) 5)
            ((string? object) 4)
            ((null? object) 0)
            ((pair? object) 1)
            ((boolean? object) 2)
            ((char? object) 3)
            ((vector? object) 7)
            ((bytevector? object) 8)
            (else other-rank)))

    ;; The first order that is not zero.
    (define-syntax or-else
      (syntax-rules ()
        ((_ first second) (let ((order first)) (if (eq? order 0) second order)))))

    (define-syntax sequence-order
      (syntax-rules ()
        ((_ size-of ref order-of a b)
         (or-else (- (size-of a) (size-of b))
                  (let next ((i 0))
                    (if (= i (size-of a))
                        0
                        (or-else (order-of (ref a i) (ref b i)) (next (+ i 1)))))))))

    ;; NaN comes last.
    (define (real-order a b)
      (cond ((< a b) -1)
            ((> a b) 1)
            ((= a b) 0)
            ((nan? a) (if (nan? b) 0 1))
            (else -1)))

    (define (string-order a b)
      (cond ((string<? a b) -1)
            ((string=? a b) 0)
            (else 1)))

    ;; A registered type's place among the others stays as more are added at the front.
    (define (other-order a b comparators)
      (let ((from-a (from-comparator-of a comparators))
            (from-b (from-comparator-of b comparators)))
        (cond ((not (eq? from-a from-b)) (- (length from-a) (length from-b)))
              ((null? from-a) (if (equal? a b) 0 (%identity-order a b)))
              (((bundled-equality (car from-a)) a b) 0)
              ((bundled-ordering (car from-a)) => (lambda (less?) (if (less? a b) -1 1)))
              (else (%wrong-type '<? "an object whose registered comparator is ordered" a)))))

    (define (leaf-order a b registered)
      (or-else (- (rank a) (rank b))
               (cond ((number? a)
                      (or-else (real-order (real-part a) (real-part b))
                               (real-order (imag-part a) (imag-part b))))
                     ((symbol? a) (string-order (symbol->string a) (symbol->string b)))
                     ((string? a) (string-order a b))
                     ((char? a) (- (char->integer a) (char->integer b)))
                     ((boolean? a) (if a 1 -1))
                     ((bytevector? a) (sequence-order bytevector-length bytevector-u8-ref - a b))
                     (else (other-order a b (registered))))))

    ;; Zero just when leaf-order is, but it needs no ordering of a registered comparator.
    (define (leaf-difference a b registered)
      (if (cond ((number? a) (and (number? b) (eq? (leaf-order a b registered) 0)))
                ((= (rank a) (rank b) other-rank)
                 (let* ((comparators (registered))
                        (from-a (from-comparator-of a comparators)))
                   (and (eq? from-a (from-comparator-of b comparators))
                        ((if (null? from-a) equal? (bundled-equality (car from-a))) a b))))
                (else (equal? a b)))
          0
          1))

    (define (nothing-registered) '())

    ;; Zero just when the objects are equal?, so 1 and 1.0 differ.
    (define (exact-leaf-order a b registered)
      (or-else (leaf-order a b registered) (if (equal? a b) 0 (%identity-order a b))))

    ;;; Pairs and vectors

    (define (branch? object)
      (or (pair? object) (vector? object)))

    ;; Past so many parts, data may be circular or much shared, and a walk notes where it has been.
    (define most-steps-in-a-tree 4000)

    ;; The table leads from each object toward the one that stands for its class.
    (define (representative classes object)
      (let* ((parent (hash-table-ref/default classes object object))
             (grandparent (hash-table-ref/default classes parent parent)))
        (cond ((eq? parent grandparent) parent)
              (else (hash-table-set! classes object grandparent)
                    (representative classes grandparent)))))

    ;; Says whether the two were in different classes.
    (define (unite! classes a b)
      (let ((a (representative classes a))
            (b (representative classes b)))
        (and (not (eq? a b))
             (begin (hash-table-set! classes a b) #t))))

    ;; The first difference ends the walk. So two branches that it has compared before, even by way
    ;; of a third, are equal or are still being compared.
    (define (branch-order a b order-of-leaves registered)
      (define steps 0)
      (define classes #f)
      (define (new? a b size)
        (set! steps (+ steps size))
        (or (< steps most-steps-in-a-tree)
            (begin (unless classes (set! classes (make-hash-table eq?)))
                   (unite! classes a b))))
      (let order-of ((a a) (b b))
        (cond ((eq? a b) 0)
              ((and (pair? a) (pair? b))
               (if (new? a b 1) (or-else (order-of (car a) (car b)) (order-of (cdr a) (cdr b))) 0))
              ((and (vector? a) (vector? b))
               (if (new? a b (vector-length a))
                   (sequence-order vector-length vector-ref order-of a b)
                   0))
              (else (order-of-leaves a b registered)))))

    (define-syntax order-by
      (syntax-rules ()
        ((_ order-of-leaves a b registered)
         (cond ((eq? a b) 0)
               ((branch? a) (branch-order a b order-of-leaves registered))
               (else (order-of-leaves a b registered))))))

    (define (default-equal? a b registered)
      (eq? (order-by leaf-difference a b registered) 0))

    (define (default-order a b registered)
      (if (and (exact-integer? a) (exact-integer? b))
          (real-order a b)
          (order-by leaf-order a b registered)))

    (define (equal-order a b)
      (order-by exact-leaf-order a b nothing-registered))

    (define (eqv-order a b)
      (if (eqv? a b) 0 (or-else (equal-order a b) (%identity-order a b))))

    ;;; Hashing. Objects that are equal are given copies that are equal?, for `hash` to read.

    ;; The hash that the object's registered comparator gives, or #f if it has none.
    (define (registered-hash object registered)
      (let ((from (from-comparator-of object (if (= (rank object) other-rank) (registered) '()))))
        (cond ((null? from) #f)
              ((bundled-hash (car from)) => (lambda (hasher) (hasher object)))
              (else (%wrong-type 'default-hash
                                 "an object whose registered comparator is hashable"
                                 object)))))

    (define (canonical-leaf object registered)
      (if (number? object)
          (canonical-number object)
          (or (registered-hash object registered) object)))

    ;; #f if the branch has too many parts.
    (define (canonical-tree branch registered)
      (define steps 0)
      (define (small? size)
        (set! steps (+ steps size))
        (< steps most-steps-in-a-tree))
      (define (copy object)
        (cond ((pair? object) (and (small? 1) (cons (copy (car object)) (copy (cdr object)))))
              ((vector? object) (and (small? (vector-length object)) (vector-map copy object)))
              (else (canonical-leaf object registered))))
      (let ((tree (copy branch)))
        (and (small? 0) tree)))

    (define (canonical-graph branch registered)
      (define copies (make-hash-table eq?))
      (define unfinished '()) ; copies whose parts are still the original's
      (define (copy object)
        (cond ((not (branch? object)) (canonical-leaf object registered))
              ((hash-table-ref/default copies object #f))
              (else (let ((new (if (pair? object)
                                   (cons (car object) (cdr object))
                                   (vector-copy object))))
                      (hash-table-set! copies object new)
                      (set! unfinished (cons new unfinished))
                      new))))
      (define (finish! new)
        (cond ((pair? new)
               (set-car! new (copy (car new)))
               (set-cdr! new (copy (cdr new))))
              (else (do ((i 0 (+ i 1))) ((= i (vector-length new)))
                      (vector-set! new i (copy (vector-ref new i)))))))
      (do ((graph (copy branch))) ((null? unfinished) graph)
        (let ((new (car unfinished)))
          (set! unfinished (cdr unfinished))
          (finish! new))))

    ;; runtime/primitives/hash-table.c counts on this being `hash` for the keys that it handles.
    (define (default-hash-of object registered)
      (cond ((number? object) (hash (canonical-number object)))
            ((branch? object)
             (hash (or (canonical-tree object registered) (canonical-graph object registered))))
            (else (or (registered-hash object registered) (hash object)))))))

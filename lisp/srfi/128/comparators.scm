;;; Makes comparators, takes them apart, and compares with them.

(define (checked who comparator)
  (if (comparator? comparator) comparator (%wrong-type who "a comparator" comparator)))

(define (procedure-for who procedure)
  (if (procedure? procedure) procedure (%wrong-type who "a procedure" procedure)))

(define (ordering-of who comparator)
  (or (bundled-ordering (checked who comparator))
      (%wrong-type who "an ordered comparator" comparator)))

;;; Constructors

(define (make-comparator type-test equality ordering hash)
  "A comparator of these four procedures. The ordering and the hash function may each be #f. A \
   type test of #t accepts anything, and an equality of #t is derived from the ordering."
  (define (given procedure) (procedure-for 'make-comparator procedure))
  (bundle (if (eq? type-test #t) (lambda (object) #t) (given type-test))
          (if (and (eq? equality #t) ordering)
              (lambda (a b) (not (or (ordering a b) (ordering b a))))
              (given equality))
          (and ordering (given ordering))
          (and hash (given hash))
          #f))

;; Binds the four procedures of a comparator, of which the last two may be #f.
(define-syntax let-procedures
  (syntax-rules ()
    ((_ who (type? same? less? hasher) comparator body)
     (let ((type? (bundled-type-test (checked who comparator)))
           (same? (bundled-equality comparator))
           (less? (bundled-ordering comparator))
           (hasher (bundled-hash comparator)))
       body))))

(define (make-pair-comparator car-comparator cdr-comparator)
  "A comparator of pairs, by their cars and then by their cdrs."
  (let-procedures 'make-pair-comparator (car? car=? car<? car-hash) car-comparator
    (let-procedures 'make-pair-comparator (cdr? cdr=? cdr<? cdr-hash) cdr-comparator
      (make-comparator
       (lambda (object) (and (pair? object) (car? (car object)) (cdr? (cdr object))))
       (lambda (a b) (and (car=? (car a) (car b)) (cdr=? (cdr a) (cdr b))))
       (and car<? cdr<?
            (lambda (a b)
              (if (car=? (car a) (car b)) (cdr<? (cdr a) (cdr b)) (car<? (car a) (car b)))))
       (and car-hash cdr-hash
            (lambda (pair) (hash (cons (car-hash (car pair)) (cdr-hash (cdr pair))))))))))

(define (make-list-comparator element-comparator type-test empty? head tail)
  "A comparator of sequences that head and tail take apart, in lexicographic order."
  (define who 'make-list-comparator)
  (procedure-for who type-test)
  (procedure-for who empty?)
  (procedure-for who head)
  (procedure-for who tail)
  (let-procedures who (element? same? less? element-hash) element-comparator
    (make-comparator
     (lambda (object)
       (and (type-test object)
            (let next ((rest object))
              (or (empty? rest) (and (element? (head rest)) (next (tail rest)))))))
     (lambda (a b)
       (let next ((a a) (b b))
         (cond ((empty? a) (empty? b))
               ((empty? b) #f)
               (else (and (same? (head a) (head b)) (next (tail a) (tail b)))))))
     (and less?
          (lambda (a b)
            (let next ((a a) (b b))
              (cond ((empty? b) #f)
                    ((empty? a) #t)
                    ((same? (head a) (head b)) (next (tail a) (tail b)))
                    (else (less? (head a) (head b)))))))
     (and element-hash
          (lambda (sequence)
            (do ((rest sequence (tail rest))
                 (hashes '() (cons (element-hash (head rest)) hashes)))
                ((empty? rest) (hash hashes))))))))

(define (make-vector-comparator element-comparator type-test length ref)
  "A comparator of sequences that ref indexes: by their lengths, and then by their elements."
  (define who 'make-vector-comparator)
  (procedure-for who type-test)
  (procedure-for who length)
  (procedure-for who ref)
  (let-procedures who (element? same? less? element-hash) element-comparator
    (let ((first-difference
           (lambda (a b)
             (let ((size (length a)))
               (let next ((i 0))
                 (and (< i size) (if (same? (ref a i) (ref b i)) (next (+ i 1)) i)))))))
      (make-comparator
       (lambda (object)
         (and (type-test object)
              (let next ((i (- (length object) 1)))
                (or (< i 0) (and (element? (ref object i)) (next (- i 1)))))))
       (lambda (a b) (and (= (length a) (length b)) (not (first-difference a b))))
       (and less?
            (lambda (a b)
              (if (= (length a) (length b))
                  (let ((i (first-difference a b)))
                    (and i (less? (ref a i) (ref b i))))
                  (< (length a) (length b)))))
       (and element-hash
            (lambda (sequence)
              (do ((i (- (length sequence) 1) (- i 1))
                   (hashes '() (cons (element-hash (ref sequence i)) hashes)))
                  ((< i 0) (hash hashes)))))))))

;;; Accessors and invokers

(define (comparator-ordered? comparator)
  "Whether the comparator has an ordering predicate."
  (procedure? (bundled-ordering (checked 'comparator-ordered? comparator))))

(define (comparator-hashable? comparator)
  "Whether the comparator has a hash function."
  (procedure? (bundled-hash (checked 'comparator-hashable? comparator))))

(define (comparator-type-test-predicate comparator)
  "The procedure that says whether the comparator can handle an object."
  (bundled-type-test (checked 'comparator-type-test-predicate comparator)))

(define (comparator-equality-predicate comparator)
  "The procedure that says whether two objects are equal."
  (bundled-equality (checked 'comparator-equality-predicate comparator)))

(define (comparator-ordering-predicate comparator)
  "The procedure that says whether one object comes before another. If the comparator is not \
   ordered, calling that is an error."
  (or (bundled-ordering (checked 'comparator-ordering-predicate comparator))
      (lambda (a b) (<? comparator a b))))

(define (comparator-hash-function comparator)
  "The procedure that hashes an object. If the comparator is not hashable, calling that is an \
   error."
  (or (bundled-hash (checked 'comparator-hash-function comparator))
      (lambda (object) (comparator-hash comparator object))))

(define (comparator-test-type comparator object)
  "Whether the comparator can handle the object."
  ((bundled-type-test (checked 'comparator-test-type comparator)) object))

(define (comparator-check-type comparator object)
  "Returns #t if the comparator can handle the object, and otherwise raises an error."
  (if ((bundled-type-test (checked 'comparator-check-type comparator)) object)
      #t
      (%wrong-type 'comparator-check-type "an object of the comparator's type" object)))

(define (comparator-hash comparator object)
  "The object's hash, by the comparator's hash function."
  ((or (bundled-hash (checked 'comparator-hash comparator))
       (%wrong-type 'comparator-hash "a hashable comparator" comparator))
   object))

;;; Comparisons

;; Defines a predicate of a comparator and two or more objects, from its test of two.
(define-syntax define-comparison
  (syntax-rules ()
    ((_ (name comparator a b) documentation test)
     (define name
       (case-lambda
         ((comparator a b) documentation test)
         ((comparator a b . more)
          (let next ((a a) (b b) (more more))
            (and (name comparator a b)
                 (or (null? more) (next b (car more) (cdr more)))))))))))

(define-comparison (=? comparator a b)
  "Whether the objects are all equal, by the comparator."
  ((bundled-equality (checked '=? comparator)) a b))

(define-comparison (<? comparator a b)
  "Whether each object comes before the next, by the comparator."
  ((ordering-of '<? comparator) a b))

(define-comparison (>? comparator a b)
  "Whether each object comes after the next, by the comparator."
  ((ordering-of '>? comparator) b a))

(define-comparison (<=? comparator a b)
  "Whether each object equals the next or comes before it, by the comparator."
  (or ((bundled-equality (checked '<=? comparator)) a b) ((ordering-of '<=? comparator) a b)))

(define-comparison (>=? comparator a b)
  "Whether each object equals the next or comes after it, by the comparator."
  (or ((bundled-equality (checked '>=? comparator)) a b) ((ordering-of '>=? comparator) b a)))

(define-syntax comparator-if<=>
  (syntax-rules ()
    "Evaluates one of the last three expressions, as the first object is less than the second, \
     equal to it or greater. Without a comparator it uses the default one."
    ((_ first second less equal greater)
     (comparator-if<=> default-comparator first second less equal greater))
    ((_ comparator first second less equal greater)
     (let ((by comparator) (a first) (b second))
       (cond ((<? by a b) less)
             ((=? by a b) equal)
             (else greater))))))

(define (extreme who comparator objects greatest?)
  (let ((less? (ordering-of who comparator)))
    (unless (and (pair? objects) (list? objects))
      (%wrong-type who "a list that is not empty" objects))
    (do ((rest (cdr objects) (cdr rest))
         (best (car objects)
               (if (if greatest? (less? best (car rest)) (less? (car rest) best)) (car rest) best)))
        ((null? rest) best))))

(define (comparator-max comparator object . more)
  "The greatest of the objects, by the comparator."
  (extreme 'comparator-max comparator (cons object more) #t))

(define (comparator-min comparator object . more)
  "The least of the objects, by the comparator."
  (extreme 'comparator-min comparator (cons object more) #f))

(define (comparator-max-in-list comparator objects)
  "The greatest element of the list, by the comparator."
  (extreme 'comparator-max-in-list comparator objects #t))

(define (comparator-min-in-list comparator objects)
  "The least element of the list, by the comparator."
  (extreme 'comparator-min-in-list comparator objects #f))

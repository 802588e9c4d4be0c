;;; SRFI 128, comparators, and SRFI 162's additions. tests/api/sandbox-collections.c has them in
;;; sandboxes.
(import (scheme base) (scheme char) (srfi 1) (srfi 18) (srfi 27) (srfi 69) (srfi 128) (srfi 132)
        (support tap))

(define (order comparator a b) (comparator-if<=> comparator a b -1 0 1))
(define (neighbours? holds? items) (every holds? items (cdr items)))

;; Each inner list has objects that are equal, and the lists ascend.
(define (test-classes claim comparator . classes)
  (let ((ranked (append-map (lambda (class rank) (map (lambda (item) (cons rank item)) class))
                            classes
                            (iota (length classes)))))
    (define (right? a b)
      (let ((wanted (order real-comparator (car a) (car b))))
        (and (comparator-test-type comparator (cdr a))
             (= (order comparator (cdr a) (cdr b)) wanted)
             (or (not (zero? wanted))
                 (= (comparator-hash comparator (cdr a)) (comparator-hash comparator (cdr b)))))))
    (test claim '() (remove (lambda (a) (every (lambda (b) (right? a b)) ranked)) ranked))))

(test-classes "booleans" boolean-comparator '(#f) '(#t))
(test-classes "reals" real-comparator
              '(-inf.0) '(-1 -1.) '(0 0. -0.) '(1/3) '(1/2 .5) (list (expt 2 70) (expt 2. 70))
              (list (+ (expt 2 70) 1)) '(+inf.0))
(test-classes "characters" char-comparator '(#\A) '(#\a) '(#\λ))
(test-classes "characters of any case" char-ci-comparator '(#\a #\A) '(#\B) '(#\λ #\Λ))
(test-classes "strings" string-comparator '("") '("B") '("a") '("ab"))
(test-classes "strings of any case" string-ci-comparator '("a" "A") '("Straße" "STRASSE"))
(test-classes "pairs" pair-comparator '((1 . 2) (1. . 2.)) '((1 . 3)) '((2 . 0)))
(test-classes "lists" list-comparator '(()) '((1) (1.)) '((1 2)) '((2)))
(test-classes "vectors" vector-comparator '(#()) '(#(2) #(2.)) '(#(1 3)) '(#(2 1)))
(test-classes "bytevectors as vectors"
              (make-vector-comparator real-comparator bytevector? bytevector-length
                                      bytevector-u8-ref)
              '(#u8(9)) '(#u8(1 2)) '(#u8(1 3)))
(test-classes "the default comparator" (make-default-comparator)
              '(()) '((1) (1.)) '((1 a)) '((1 . 2)) '((#(1/2)) (#(.5))) '(#f) '(#t) '(#\a) '(#\b)
              '("a") '("ab") '(a) '(b) '(1-2i 1.-2.i) '(1 1. 1.+0.i) '(1+i) '(2) '(+nan.0)
              '(#(9)) '(#(1 2)) '(#u8(9)) '(#u8(1 2)))
(test "the type tests look at the elements" '(#t #f #f #t #f #f #t #f #f)
      (append (map (comparator-type-test-predicate
                    (make-pair-comparator real-comparator char-comparator))
                   '((1 . #\a) (1 . 1) 1))
              (map (comparator-type-test-predicate
                    (make-list-comparator real-comparator list? null? car cdr))
                   '((1 2) (1 a) (1 . 2)))
              (map (comparator-type-test-predicate
                    (make-vector-comparator real-comparator vector? vector-length vector-ref))
                   '(#(1 2) #(a 2) (1)))))

;;; Making and using comparators

(define bare (make-comparator symbol? eq? #f #f))
(test '(#t #f) (map comparator? (list bare eq?)))
(test '(#t #t #f #f #f #f)
      (append-map (lambda (c) (list (comparator-ordered? c) (comparator-hashable? c)))
                  (list real-comparator bare (make-pair-comparator real-comparator bare))))
(test (list real? = < number-hash)
      (map (lambda (part) (part real-comparator))
           (list comparator-type-test-predicate comparator-equality-predicate
                 comparator-ordering-predicate comparator-hash-function)))
(test "#t stands for a type test or an equality" '(#t #t #f)
      (let ((c (make-comparator #t #t < #f)))
        (list (comparator-test-type c 'a) (=? c 1 1.) (=? c 1 2))))
(test '(#t #t #t #t #t #f #f #f #f #f)
      (map (lambda (compare objects) (apply compare real-comparator objects))
           (list =? <? >? <=? >=? =? <? >? <=? >=?)
           '((2 2. 2) (1 2 3) (3 2) (1 1 2) (2 1 1) (2 2 3) (1 2 2) (1 2) (1 2 1) (2 1 2))))
(test '(less equal greater)
      (map (lambda (a) (comparator-if<=> a "b" 'less 'equal 'greater)) '("a" "b" "c")))
(test '(3 1 "b" "a")
      (list (comparator-max real-comparator 2 3 1) (comparator-min real-comparator 2 1 3)
            (comparator-max-in-list string-comparator '("a" "b"))
            (comparator-min-in-list string-comparator '("a" "b"))))
(test #t (comparator-check-type bare 'a))
(test-error "another type" "comparator's type, got 1" (comparator-check-type bare 1))
(test-error "no ordering" "an ordered comparator" ((comparator-ordering-predicate bare) 'a 'b))
(test-error "no hash" "a hashable comparator" ((comparator-hash-function bare) 'a))
(test-error "no comparator" "<?: expected a comparator, got 5" (<? 5 1 2))
(test-error "no procedure" "a procedure, got 5" (make-comparator 5 eq? #f #f))
(test-error "no objects" "not empty" (comparator-max-in-list real-comparator '()))

;;; Hashes

(test "default-hash agrees with each type's own"
      (list (boolean-hash #t) (char-hash #\a) (string-hash "a") (symbol-hash 'a) (number-hash 2.5))
      (map default-hash '(#t #\a "a" a 5/2)))
(test-assert (< -1 (hash-salt) (hash-bound)))
(test-assert (< -1 (default-hash '(1 #("a"))) (hash-bound)))
(for-each (lambda (hasher) (test-error "a hash checks its type" "got ()" (hasher '())))
          (list boolean-hash char-hash char-ci-hash symbol-hash number-hash))

;;; Large, shared and circular data

(define (tower depth leaf)
  (if (= depth 0) leaf (let ((half (tower (- depth 1) leaf))) (cons half half))))
(test-classes "circular lists" default-comparator
              (list (circular-list 1 2) (cons 1. (circular-list 2 1 2 1.)))
              (list (circular-list 1 3)))
(test-classes "shared parts are not unfolded" default-comparator
              (list (tower 99 1) (tower 99 1.)) (list (tower 99 2)))
(test "a difference far along counts" '(-1 1)
      (let ((long (lambda (last) (append (iota 5000) (list last)))))
        (list (order default-comparator (long 1) (long 2))
              (order default-comparator (long 2) (long 1)))))

;;; Objects with no natural order

(define-record-type point (make-point x) point? (x point-x))
(define-record-type label (make-label text) label? (text label-text))

(define (totally-ordered? comparator objects)
  (let ((sorted (list-sort (comparator-ordering-predicate comparator) objects)))
    (pair-fold (lambda (rest so-far)
                 (and so-far
                      (every (lambda (later)
                               (and (<? comparator (car rest) later)
                                    (not (<=? comparator later (car rest)))))
                             (cdr rest))))
               #t
               sorted)))

(define oddities
  (append (list-tabulate 5 make-point) (list-tabulate 5 make-label)
          (list car order (eof-object) (current-output-port) (make-point 0))))
(test-assert "the default comparator orders them" (totally-ordered? default-comparator oddities))
(test "and keeps each type together" 6
      (length (take-while point? (drop-while (lambda (object) (not (point? object)))
                                             (list-sort (lambda (a b) (<? default-comparator a b))
                                                        oddities)))))
(test-assert "equal-comparator orders all that differ"
             (totally-ordered? equal-comparator (append '(1 1. (1) (1.) 0. -0. "a") oddities)))
(test-assert "and so does eqv-comparator"
             (totally-ordered? eqv-comparator (list 1 1. (list 1) (list 1) (string) "a" 'a)))
(test (list eq? eqv? equal?)
      (map comparator-equality-predicate
           (list (make-eq-comparator) (make-eqv-comparator) (make-equal-comparator))))

;;; Registration

(comparator-register-default!
 (make-comparator point?
                  (lambda (a b) (= (point-x a) (point-x b)))
                  (lambda (a b) (< (point-x a) (point-x b)))
                  (lambda (p) (number-hash (point-x p)))))
(comparator-register-default!
 (make-comparator label? (lambda (a b) (eqv? (label-text a) (label-text b))) #f #f))
(test-classes "a registered type" default-comparator
              (list (list (make-point 1)) (list (make-point 1.))) '(1)
              (list (make-point 1) (make-point 1)) (list (make-point 2)))
(test "its hash is its comparator's" (number-hash 7) (default-hash (make-point 7)))
(test "its equality needs no ordering" '(#t #f)
      (map (lambda (text) (=? default-comparator (make-label 1) (make-label text))) '(1 2)))
(test-error "but its order does" "is ordered" (<? default-comparator (make-label 1) (make-label 2)))
(test-error "only a comparator is registered" "got 5" (comparator-register-default! 5))
(test-error "and not the default" "new type" (comparator-register-default! default-comparator))

(define (register-new-type!)
  (define-record-type unit (make-unit) unit?)
  (comparator-register-default! (make-comparator unit? (lambda (a b) #t) #f #f))
  make-unit)
(test-assert "threads may register at once"
             (every (lambda (make) (=? default-comparator (make) (make)))
                    (append-map thread-join!
                                (list-tabulate
                                 4
                                 (lambda (i)
                                   (thread-start!
                                    (make-thread
                                     (lambda ()
                                       (list-tabulate 5 (lambda (j) (register-new-type!)))))))))))

(define (random-datum depth)
  (case (random-integer (if (= depth 0) 3 5))
    ((0) (random-integer 2))
    ((1) (inexact (random-integer 2)))
    ((2) (make-point (random-integer 2)))
    ((3) (cons (random-datum (- depth 1)) (random-datum (- depth 1))))
    (else (vector (random-datum (- depth 1))))))
(random-source-pseudo-randomize! default-random-source 128 0)
(test-assert "random data are ordered and hashed as they are compared"
             (neighbours? (lambda (a b)
                            (if (=? default-comparator a b)
                                (and (= (default-hash a) (default-hash b))
                                     (not (<? default-comparator a b)))
                                (and (<? default-comparator a b)
                                     (not (<? default-comparator b a)))))
                          (list-sort (comparator-ordering-predicate default-comparator)
                                     (list-tabulate 200 (lambda (i) (random-datum 2))))))

(test-end)

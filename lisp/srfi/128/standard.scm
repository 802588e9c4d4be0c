;;; The hash functions and the comparators for the standard types, and the default comparator.

;;; Hash functions

(define (boolean-hash boolean)
  "A natural number for the boolean."
  (if (boolean? boolean) (hash boolean) (%wrong-type 'boolean-hash "a boolean" boolean)))

(define (char-hash char)
  "A natural number for the character."
  (if (char? char) (hash char) (%wrong-type 'char-hash "a character" char)))

(define (char-ci-hash char)
  "A natural number that is the same for characters that are char-ci=?."
  (if (char? char) (hash (char-foldcase char)) (%wrong-type 'char-ci-hash "a character" char)))

(define (symbol-hash symbol)
  "A natural number for the symbol."
  (if (symbol? symbol) (hash symbol) (%wrong-type 'symbol-hash "a symbol" symbol)))

(define (number-hash number)
  "A natural number that is the same for numbers that are =."
  (if (number? number)
      (hash (canonical-number number))
      (%wrong-type 'number-hash "a number" number)))

(define-syntax hash-bound
  (syntax-rules ()
    "An integer that is greater than any result of the standard hash functions."
    ((_) 536870912)))

(define-syntax hash-salt
  (syntax-rules ()
    "A natural number, less than (hash-bound), that differs from run to run."
    ((_) (symbol-hash 'salt))))

;;; The default comparator. A sandbox has its own version of what depends on registration; see
;;; (foster private local comparators).

(define (default=? a b)
  (default-equal? a b registered-by-host))

(define (default<? a b)
  (negative? (default-order a b registered-by-host)))

(define (default-hash object)
  "A natural number that is the same for objects that the default comparator finds equal."
  (default-hash-of object registered-by-host))

(define default-comparator (bundle (lambda (object) #t) default=? default<? default-hash #t))

(define (make-default-comparator)
  "The comparator that compares, orders and hashes objects of any type."
  default-comparator)

;; An image's tables are hashed anew as it loads, and their keys may need the comparator.
(define (comparator-register-default! comparator)
  "Has the default comparator use this one for the objects that pass its type test. Those may not \
   be of a type that the SRFI orders, such as pairs or strings."
  (when (register! host-registry comparator)
    (%add-early-load-hook! (lambda () (comparator-register-default! comparator)))))

(define pair-comparator (make-pair-comparator default-comparator default-comparator))
(define list-comparator (make-list-comparator default-comparator list? null? car cdr))
(define vector-comparator
  (make-vector-comparator default-comparator vector? vector-length vector-ref))

;;; Comparators for the equivalence predicates

(define (eqv<? a b)
  (negative? (eqv-order a b)))

(define (equal<? a b)
  (negative? (equal-order a b)))

(define eq-comparator (make-comparator #t eq? eqv<? default-hash))
(define eqv-comparator (make-comparator #t eqv? eqv<? default-hash))
(define equal-comparator (make-comparator #t equal? equal<? default-hash))

(define (make-eq-comparator)
  "A comparator of any objects, whose equality is eq?."
  eq-comparator)

(define (make-eqv-comparator)
  "A comparator of any objects, whose equality is eqv?."
  eqv-comparator)

(define (make-equal-comparator)
  "A comparator of any objects, whose equality is equal?."
  equal-comparator)

;;; Comparators for one type

(define boolean-comparator
  (make-comparator boolean? boolean=? (lambda (a b) (and (not a) b)) boolean-hash))
(define real-comparator (make-comparator real? = < number-hash))
(define char-comparator (make-comparator char? char=? char<? char-hash))
(define char-ci-comparator (make-comparator char? char-ci=? char-ci<? char-ci-hash))
(define string-comparator (make-comparator string? string=? string<? string-hash))
(define string-ci-comparator (make-comparator string? string-ci=? string-ci<? string-ci-hash))

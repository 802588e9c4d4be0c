;; What the programs use of R7RS-small and SRFI 69, from Guile's own quickest procedures.
(define-module (bench)) ; where Guile may take it that nothing is redefined
(use-modules (srfi srfi-9) (srfi srfi-11) (scheme time)
             ((rnrs bytevectors)
              #:select (make-bytevector bytevector-length bytevector-u8-ref bytevector-u8-set!))
             ((scheme base) #:select (guard raise vector-for-each write-string)))

(define (exact z) (inexact->exact z))
(define (inexact z) (exact->inexact z))

;; A table is Guile's own, with whether its keys are compared by eqv?.
(define (make-hash-table same?) (cons ((@ (guile) make-hash-table)) (eq? same? eqv?)))
(define (hash-table-set! table key item)
  (if (cdr table) (hashv-set! (car table) key item) (hash-set! (car table) key item)))
(define (hash-table-ref/default table key default)
  (if (cdr table) (hashv-ref (car table) key default) (hash-ref (car table) key default)))
(define (hash-table-size table) (hash-count (lambda (key item) #t) (car table)))

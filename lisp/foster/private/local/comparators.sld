;;; What a sandbox has in place of SRFI 128's default comparators. They know the comparators that
;;; the sandbox has registered, as well as the host's.
(define-library (foster private local comparators)
  (export local-version)
  (import (foster private primitives)
          (only (foster private comparator) bundle)
          (foster private default-order)
          (only (srfi 128) make-pair-comparator make-list-comparator make-vector-comparator))
  (begin
    (define (local-version name home)
      ;; No closure keeps the box, so releasing the sandbox frees what it has registered.
      (define (own) (%sandbox-state home 'comparators (make-atomic-box '())))
      (define (registered) (append (atomic-box-ref (own)) (registered-by-host)))
      (define (default-hash object) (default-hash-of object registered))
      (define default
        (bundle (lambda (object) #t)
                (lambda (a b) (default-equal? a b registered))
                (lambda (a b) (negative? (default-order a b registered)))
                default-hash
                #t))
      (case name
        ((comparator-register-default!)
         (lambda (comparator)
           (register! (own) comparator)
           (if #f #f)))
        ((default-hash) default-hash)
        ((default-comparator) default)
        ((make-default-comparator) (lambda () default))
        ((pair-comparator) (make-pair-comparator default default))
        ((list-comparator) (make-list-comparator default list? null? car cdr))
        ((vector-comparator) (make-vector-comparator default vector? vector-length vector-ref))))))

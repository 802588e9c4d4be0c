;;; SRFI 125, intermediate hash tables. They are SRFI 69's tables, and that library has the
;;; procedures that both specify, but for hash-table-merge!, where they disagree.
(define-library (srfi 125)
  (reaches nothing)
  (export make-hash-table hash-table hash-table-unfold alist->hash-table
          hash-table? hash-table-contains? hash-table-exists? hash-table-empty? hash-table=?
          hash-table-mutable? hash-table-ref hash-table-ref/default
          hash-table-set! hash-table-delete! hash-table-intern! hash-table-update!
          hash-table-update!/default hash-table-pop! hash-table-clear!
          hash-table-size hash-table-keys hash-table-values hash-table-entries
          hash-table-find hash-table-count
          hash-table-map hash-table-for-each hash-table-walk hash-table-map! hash-table-map->list
          hash-table-fold hash-table-prune!
          hash-table-copy hash-table-empty-copy hash-table->alist
          hash-table-union! (rename srfi-125-merge! hash-table-merge!)
          hash-table-intersection! hash-table-difference! hash-table-xor!
          hash string-hash string-ci-hash hash-by-identity
          hash-table-equivalence-function hash-table-hash-function)
  (import (foster private primitives)
          (only (foster private comparator) comparator? bundled-equality)
          (only (foster private control) apply call/cc values)
          (only (foster private lists) map)
          (srfi 69))
  (begin
    (define (checked who table)
      (if (hash-table? table) table (%wrong-type who "a hash table" table)))

    (define (associations who table)
      (hash-table->alist (checked who table)))

    ;;; Constructors

    (define (hash-table comparator . keys-and-values)
      "A new table with these keys, each of which is followed by its value."
      (let ((table (make-hash-table comparator)))
        (let next ((rest keys-and-values))
          (cond ((null? rest) table)
                ((null? (cdr rest))
                 (%wrong-type 'hash-table "a value after the last key" (car rest)))
                (else (hash-table-set! table (car rest) (cadr rest))
                      (next (cddr rest)))))))

    (define (hash-table-unfold stop? mapper successor seed comparator . options)
      "A new table, with the key and the value that mapper returns for each seed until stop? is \
       true of one. The comparator and the options are make-hash-table's."
      (do ((table (apply make-hash-table comparator options))
           (seed seed (successor seed)))
          ((stop? seed) table)
        (let-values (((key value) (mapper seed)))
          (hash-table-set! table key value))))

    (define (hash-table-empty-copy table)
      "A new table with no keys, which compares them as this one does, and is weak if this one is."
      (%table-like (checked 'hash-table-empty-copy table)))

    ;;; Predicates

    (define (hash-table-contains? table key)
      "Whether the key is in the table."
      (hash-table-exists? (checked 'hash-table-contains? table) key))

    (define (hash-table-empty? table)
      "Whether the table has no keys."
      (eq? (hash-table-size (checked 'hash-table-empty? table)) 0))

    (define (hash-table=? value-comparator table other)
      "Whether the tables have the same keys, with values that are equal by the comparator."
      (define who 'hash-table=?)
      (let ((same? (cond ((comparator? value-comparator) (bundled-equality value-comparator))
                         ((procedure? value-comparator) value-comparator)
                         (else (%wrong-type who "a comparator" value-comparator)))))
        (and (= (hash-table-size (checked who table)) (hash-table-size (checked who other)))
             (not (first-true (lambda (key value)
                                (hash-table-ref other key
                                                (lambda () #t)
                                                (lambda (found) (not (same? value found)))))
                              table)))))

    (define (hash-table-mutable? table)
      "Returns #t, since every table is mutable."
      (hash-table? (checked 'hash-table-mutable? table)))

    ;;; Mutators

    (define (hash-table-intern! table key fail)
      "The key's value. If it has none, it is first given the result of calling fail. Threads \
       that race may each call fail, and all get the value that was stored first."
      (hash-table-ref (checked 'hash-table-intern! table) key
                      (lambda ()
                        (let ((stored #f))
                          (hash-table-update! table key
                                              (lambda (value) (set! stored value) value)
                                              fail)
                          stored))))

    (define (hash-table-pop! table)
      "Atomically removes some key, and returns it and its value. The table must not be empty."
      (let ((association (%table-pop! (checked 'hash-table-pop! table))))
        (if association
            (values (car association) (cdr association))
            (%wrong-type 'hash-table-pop! "a hash table that is not empty" table))))

    (define (hash-table-clear! table)
      "Removes every key."
      (%table-clear! (checked 'hash-table-clear! table)))

    ;;; The whole table

    (define (hash-table-entries table)
      "Two values: a new list of the keys, and one of their values in the same order."
      (let ((all (associations 'hash-table-entries table)))
        (values (map car all) (map cdr all))))

    (define (first-true procedure table)
      (let ((cursor (%table-cursor table)))
        (let next ()
          (let ((association (%cursor-next! cursor)))
            (and association
                 (or (procedure (car association) (cdr association)) (next)))))))

    (define (hash-table-find procedure table fail)
      "The first true result of (procedure key value), or else the result of calling fail."
      (or (first-true procedure (checked 'hash-table-find table)) (fail)))

    (define (hash-table-count predicate table)
      "The number of keys of which (predicate key value) is true."
      (let ((count 0))
        (first-true (lambda (key value)
                      (when (predicate key value) (set! count (+ count 1)))
                      #f)
                    (checked 'hash-table-count table))
        count))

    ;;; Mapping

    (define (map-into! result procedure table)
      (hash-table-walk table (lambda (key value) (hash-table-set! result key (procedure value))))
      result)

    (define hash-table-map
      (case-lambda
        ((procedure comparator table)
         "A new table that has the same keys, each with the result of (procedure value). Without \
          a comparator, it compares keys as the table does."
         (map-into! (make-hash-table comparator) procedure (checked 'hash-table-map table)))
        ((procedure table)
         (map-into! (hash-table-empty-copy (checked 'hash-table-map table)) procedure table))))

    (define (hash-table-for-each procedure table)
      "Calls (procedure key value) for each key that the table had at the start. The table may \
       also come first."
      (unless (hash-table? procedure) (checked 'hash-table-for-each table))
      (hash-table-walk procedure table))

    (define (hash-table-map! procedure table)
      "Atomically replaces each value with the result of (procedure key value)."
      (hash-table-walk (checked 'hash-table-map! table)
                       (lambda (key listed-value)
                         (call/cc
                          (lambda (skip-if-deleted)
                            (hash-table-update! table key
                                                (lambda (value) (procedure key value))
                                                skip-if-deleted))))))

    (define (hash-table-map->list procedure table)
      "A list of the results of (procedure key value), in no particular order."
      (map (lambda (association) (procedure (car association) (cdr association)))
           (associations 'hash-table-map->list table)))

    (define (delete-if! predicate table)
      (hash-table-walk table
                       (lambda (key value)
                         (when (predicate key value) (hash-table-delete! table key)))))

    (define (hash-table-prune! predicate table)
      "Removes each key of which (predicate key value) is true."
      (delete-if! predicate (checked 'hash-table-prune! table)))

    ;;; Tables as sets

    ;; Calls (change! key value) for each key of the other table, and returns the first table.
    (define (combine! who table other change!)
      (checked who table)
      (hash-table-walk (checked who other) change!)
      table)

    (define (add-missing! who table other)
      (combine! who table other
                (lambda (key value)
                  (hash-table-update!/default table key (lambda (kept) kept) value))))

    (define (hash-table-union! table other)
      "Adds the other table's keys that the first lacks, with their values, and returns the first."
      (add-missing! 'hash-table-union! table other))

    ;; runtime/compile/import.c knows it by this name.
    (define (srfi-125-merge! table other)
      "The same as hash-table-union!. Where SRFI 69's is imported too, the name means that one, \
       which takes the other table's values."
      (add-missing! 'hash-table-merge! table other))

    (define (hash-table-intersection! table other)
      "Removes the first table's keys that the other lacks, and returns the first."
      (checked 'hash-table-intersection! other)
      (delete-if! (lambda (key value) (not (hash-table-exists? other key)))
                  (checked 'hash-table-intersection! table))
      table)

    (define (hash-table-difference! table other)
      "Removes the first table's keys that the other has, and returns the first."
      (define who 'hash-table-difference!)
      (if (< (hash-table-size (checked who table)) (hash-table-size (checked who other)))
          (delete-if! (lambda (key value) (hash-table-exists? other key)) table)
          (hash-table-walk other (lambda (key value) (hash-table-delete! table key))))
      table)

    (define (hash-table-xor! table other)
      "Removes from the first table the keys that both have, adds those that only the other has, \
       and returns the first."
      (combine! 'hash-table-xor! table other
                (lambda (key value)
                  (when (eq? (hash-table-delete! table key) 0)
                    (hash-table-set! table key value)))))))

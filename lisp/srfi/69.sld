;;; SRFI 69, hash tables. Any number of threads may share one. No lock is held while a procedure of
;;; the user's runs: a change is prepared first, and prepared again if another thread got in first.
;;; The procedures that SRFI 125 has too take the arguments of both.
(define-library (srfi 69)
  (reaches nothing)
  (export make-hash-table hash-table? alist->hash-table
          hash-table-equivalence-function hash-table-hash-function
          hash-table-ref hash-table-ref/default hash-table-set! hash-table-delete!
          hash-table-exists? hash-table-update! hash-table-update!/default
          hash-table-size hash-table-keys hash-table-values hash-table-walk hash-table-fold
          hash-table->alist hash-table-copy hash-table-merge!
          hash string-hash string-ci-hash hash-by-identity)
  (import (foster private primitives)
          (only (foster private comparator)
                comparator? bundled-equality bundled-hash default-comparator? canonical-number)
          (only (foster private control) apply)
          (only (foster private lists) map for-each))
  (begin
    (define-record-type procedures
      (make-procedures same? hash hash-key)
      procedures?
      (same? procedures-same?)
      (hash procedures-hash) ; or the table's comparator, if that is a default one
      (hash-key procedures-hash-key)) ; the hash procedure, as one of the key alone

    (define missing (list 'missing))

    (define (string-ci-hash text . bound)
      "A natural number, less than bound, that is the same for strings that are string-ci=?."
      (unless (string? text) (%wrong-type 'string-ci-hash "a string" text))
      (when (and (pair? bound) (pair? (cdr bound)))
        (%wrong-type 'string-ci-hash "no argument after the bound" (cadr bound)))
      (apply string-hash (string-foldcase text) bound))

    (define (number-hash number . bound)
      (unless (number? number) (%wrong-type 'number-hash "a number" number))
      (apply hash (canonical-number number) bound))

    ;; #f for an equivalence that is not a standard one.
    (define (standard-hash same?)
      (cond ((or (eq? same? eq?) (eq? same? eqv?)) hash-by-identity)
            ((eq? same? equal?) hash)
            ((eq? same? string=?) string-hash)
            ((eq? same? string-ci=?) string-ci-hash)
            ((eq? same? =) number-hash)
            (else #f)))

    (define (built-in-comparison same?)
      (cond ((eq? same? eq?) 'eq?)
            ((eq? same? eqv?) 'eqv?)
            ((eq? same? equal?) 'equal?)
            ((eq? same? string=?) 'string=?)
            (else #f)))

    ;; Only a table whose keys are all compared in C can be weak.
    (define (table-of comparison procedures options)
      (let ((table (%make-table comparison procedures)))
        (if (and comparison (or (memq 'weak-keys options) (memq 'ephemeral-keys options)))
            (%weaken! table)
            table)))

    ;; The largest prime that is a fixnum on every machine.
    (define hash-bound 536870909)

    (define (equivalence-table same? options)
      (let* ((standard (or (standard-hash same?) hash))
             (hasher (if (and (pair? options) (procedure? (car options))) (car options) standard)))
        (table-of (and (or (eq? hasher standard) (eq? hasher hash)) (built-in-comparison same?))
                  (make-procedures same?
                                   hasher
                                   (if (%accepts? hasher 2)
                                       (lambda (key) (hasher key hash-bound))
                                       hasher))
                  options)))

    ;; SRFI 125 lets a table ignore the comparator's hash function if the comparison is built in.
    (define (comparator-table who comparator options)
      (let* ((same? (bundled-equality comparator))
             (hasher (or (bundled-hash comparator)
                         (standard-hash same?)
                         (%wrong-type who "a hashable comparator" comparator))))
        (if (default-comparator? comparator)
            (%make-table 'default (make-procedures same? comparator hasher))
            (table-of (built-in-comparison same?) (make-procedures same? hasher hasher) options))))

    (define (new-table who options)
      (cond ((null? options) (equivalence-table equal? '()))
            ((procedure? (car options)) (equivalence-table (car options) (cdr options)))
            ((comparator? (car options)) (comparator-table who (car options) (cdr options)))
            (else (%wrong-type who "a comparator or an equivalence procedure" (car options)))))

    (define (make-hash-table . options)
      "An empty table. The options begin with a comparator; or with an equivalence procedure, \
       equal? by default, and perhaps a hash procedure. The symbol weak-keys may follow."
      (new-table 'make-hash-table options))

    (define (alist->hash-table alist . options)
      "A table of the list's associations, where the first one for each key counts. The options \
       are make-hash-table's."
      (unless (list? alist) (%wrong-type 'alist->hash-table "a list" alist))
      (let ((table (new-table 'alist->hash-table options)))
        (for-each (lambda (association)
                    (unless (pair? association)
                      (%wrong-type 'alist->hash-table "a pair in the association list" association))
                    (store! 'alist->hash-table table (car association) (cdr association) #f))
                  alist)
        table))

    (define (checked who table)
      (if (hash-table? table) table (%wrong-type who "a hash table" table)))

    (define (procedures-of who table)
      (%table-procedures (checked who table)))

    (define (hash-table-equivalence-function table)
      "The procedure that compares the table's keys."
      (procedures-same? (procedures-of 'hash-table-equivalence-function table)))

    (define (hash-table-hash-function table)
      "The procedure that hashes the table's keys."
      (let ((hasher (procedures-hash (procedures-of 'hash-table-hash-function table))))
        (if (comparator? hasher) (bundled-hash hasher) hasher)))

    ;; For a key that is not built in. Calls (receive entry hash clock), with #f for no entry.
    (define (search who table key receive)
      (let* ((procedures (procedures-of who table))
             (code ((procedures-hash-key procedures) key)))
        (unless (number? code) (%wrong-type who "a number from the hash procedure" code))
        (let ((candidates (%table-candidates table code)))
          (let loop ((entries (cdr candidates)))
            (cond ((null? entries) (receive #f code (car candidates)))
                  (((procedures-same? procedures) key (caar entries))
                   (receive (car entries) code (car candidates)))
                  (else (loop (cdr entries))))))))

    (define (find-entry who table key)
      (if (%built-in-key? table key)
          (%table-find table key)
          (search who table key (lambda (entry code clock) entry))))

    (define-syntax look-up
      (syntax-rules ()
        ((_ who table key default)
         (if (%built-in-key? table key)
             (%table-ref table key default)
             (%entry-value (find-entry who table key) default)))))

    ;; Adds the key, or if asked replaces its value. Says whether it did either.
    (define (store! who table key value replace?)
      (if (%built-in-key? table key)
          (%table-store! table key value replace?)
          (search who table key
                  (lambda (entry code clock)
                    (and (or replace? (not entry))
                         (or (if entry
                                 (%entry-replace! table entry (%entry-value entry missing) value)
                                 (%table-insert! table code clock key value))
                             (store! who table key value replace?)))))))

    (define (absent who key)
      (%wrong-type who "a key that is in the table" key))

    (define hash-table-ref
      (case-lambda
        ((table key)
         "The key's value. If there is none, the result of calling fail; if there is, and \
          succeed is given, the result of calling that on it."
         (let ((value (look-up 'hash-table-ref table key missing)))
           (if (eq? value missing) (absent 'hash-table-ref key) value)))
        ((table key fail)
         (let ((value (look-up 'hash-table-ref table key missing)))
           (if (eq? value missing) (fail) value)))
        ((table key fail succeed)
         (let ((value (look-up 'hash-table-ref table key missing)))
           (if (eq? value missing) (fail) (succeed value))))))

    (define (hash-table-ref/default table key default)
      "The key's value, or the default if it has none."
      (look-up 'hash-table-ref/default table key default))

    (define (hash-table-exists? table key)
      "Whether the key is in the table."
      (not (eq? (look-up 'hash-table-exists? table key missing) missing)))

    (define hash-table-set!
      (case-lambda
        ((table key value)
         "Gives the key that value. There may be any number of keys, each followed by its value."
         (store! 'hash-table-set! table key value #t)
         (if #f #f))
        ((table . keys-and-values)
         (checked 'hash-table-set! table)
         (when (odd? (length keys-and-values))
           (%wrong-type 'hash-table-set! "a value after each key" keys-and-values))
         (do ((rest keys-and-values (cddr rest))) ((null? rest))
           (store! 'hash-table-set! table (car rest) (cadr rest) #t)))))

    (define hash-table-delete!
      (case-lambda
        ((table key)
         "Removes each key that is in the table, and returns the number of those."
         (if (%built-in-key? table key)
             (%table-delete! table key)
             (search 'hash-table-delete! table key
                     (lambda (entry code clock)
                       (if entry (%table-remove! table code entry) 0)))))
        ((table . keys)
         (checked 'hash-table-delete! table)
         (do ((rest keys (cdr rest))
              (count 0 (+ count (hash-table-delete! table (car rest)))))
             ((null? rest) count)))))

    ;; In a table that this thread alone has changed, only the user's procedures can have got in
    ;; first. Trying again might then never end, and the SRFI says that the new value stands.
    (define-syntax update!
      (syntax-rules ()
        ((_ who table key procedure initial)
         (let retry ()
           (let* ((entry (find-entry who table key))
                  (old (%entry-value entry missing))
                  (new (procedure (if (eq? old missing) initial old))))
             (cond ((if (eq? old missing)
                        (store! who table key new #f)
                        (%entry-replace! table entry old new))
                    (if #f #f))
                   ((%table-shared? table) (retry))
                   (else (hash-table-set! table key new))))))))

    (define hash-table-update!
      (case-lambda
        ((table key procedure)
         "Atomically replaces the key's value, or the result of calling fail if it has none, \
          with the result of calling the procedure on it. If succeed is given, a value that was \
          there goes through that first. When threads race, the procedures may be called again."
         (update! 'hash-table-update! table key procedure (absent 'hash-table-update! key)))
        ((table key procedure fail)
         (update! 'hash-table-update! table key procedure (fail)))
        ((table key procedure fail succeed)
         (update! 'hash-table-update! table key
                  (lambda (old) (procedure (if (eq? old missing) (fail) (succeed old))))
                  missing))))

    (define (hash-table-update!/default table key procedure default)
      "Like hash-table-update!, with a default for a key that has no value."
      (update! 'hash-table-update!/default table key procedure default))

    (define (associations who table)
      (hash-table->alist (checked who table)))

    (define (hash-table-keys table)
      "A new list of the keys, in no particular order."
      (map car (associations 'hash-table-keys table)))

    (define (hash-table-values table)
      "A new list of the values, in the order of hash-table-keys."
      (map cdr (associations 'hash-table-values table)))

    (define (hash-table-walk table procedure)
      "Calls (procedure key value) for each key that the table had at the start. It may change \
       the table. The procedure may also come first."
      (if (and (procedure? table) (hash-table? procedure))
          (hash-table-walk procedure table)
          (for-each (lambda (association) (procedure (car association) (cdr association)))
                    (associations 'hash-table-walk table))))

    (define (hash-table-fold table procedure initial)
      "Calls (procedure key value result) for each key, starting from initial, and gives the \
       last result. The arguments may also be in the order procedure, initial, table."
      (define (fold table procedure initial)
        (do ((rest (associations 'hash-table-fold table) (cdr rest))
             (result initial (procedure (caar rest) (cdar rest) result)))
            ((null? rest) result)))
      (if (procedure? table)
          (fold initial table procedure)
          (fold table procedure initial)))

    (define (hash-table-merge! table other)
      "Stores each of the other table's keys and values in the first table, and returns that."
      (checked 'hash-table-merge! table)
      (for-each (lambda (association) (hash-table-set! table (car association) (cdr association)))
                (associations 'hash-table-merge! other))
      table)))

;;; The procedures that drain generators, and the accumulators.

(define (fold-items procedure result source)
  (let ((item (source)))
    (if (eof-object? item) result (fold-items procedure (procedure item result) source))))

(define (reversed-items who source)
  (check-procedures who source)
  (fold-items cons '() source))

;; Defines a procedure of a generator and an optional count, from the list of its items in reverse.
(define-syntax define-collector
  (syntax-rules ()
    ((_ (name source count) documentation finish)
     (define name
       (case-lambda
         ((source) documentation (finish (reversed-items 'name source)))
         ((source count)
          (check-procedures 'name source)
          (check-count 'name count)
          (finish (fold-items cons '() (gtake source count)))))))))

(define-collector (generator->list generator count)
  "A list of the generator's items, or of at most so many."
  reverse)

(define-collector (generator->reverse-list generator count)
  "A list of the generator's items, or of at most so many, from the last to the first."
  values)

(define-collector (generator->vector generator count)
  "A vector of the generator's items, or of at most so many."
  (lambda (items) (list->vector (reverse items))))

(define-collector (generator->string generator count)
  "A string of the generator's characters, or of at most so many."
  (lambda (items) (list->string (reverse items))))

(define (generator->vector! vector at generator)
  "Stores the generator's items in the vector from the index at, until the vector is full or the \
   generator ends. Returns the number of those items."
  (check-index 'generator->vector! at 0 (vector-size 'generator->vector! vector))
  (check-procedures 'generator->vector! generator)
  (fold-items (lambda (item count)
                (vector-set! vector (+ at count) item)
                (+ count 1))
              0
              (gtake generator (- (vector-length vector) at))))

(define (generator-fold procedure seed generator . more)
  "Calls (procedure item ... result) on the generators' items until one ends, starting from the \
   seed, and gives the last result."
  (apply check-procedures 'generator-fold procedure generator more)
  (if (null? more)
      (fold-items procedure seed generator)
      (fold-items (lambda (items result) (apply procedure (append items (list result))))
                  seed
                  (apply gmap list generator more))))

;; Folds over the procedure's results. Unlike gmap, it lets one of them be the end-of-file object.
(define (fold-results who combine seed procedure source more)
  (apply check-procedures who procedure source more)
  (if (null? more)
      (fold-items (lambda (item result) (combine (procedure item) result)) seed source)
      (fold-items (lambda (items result) (combine (apply procedure items) result))
                  seed
                  (apply gmap list source more))))

(define (generator-for-each procedure generator . more)
  "Calls the procedure on the generators' items, until one ends."
  (fold-results 'generator-for-each (lambda (result nothing) nothing) (if #f #f)
                procedure generator more))

(define (generator-map->list procedure generator . more)
  "A list of the results of calling the procedure on the generators' items, until one ends."
  (reverse (fold-results 'generator-map->list cons '() procedure generator more)))

(define (generator-find predicate generator)
  "The first item that satisfies the predicate, or #f."
  (check-procedures 'generator-find predicate generator)
  (let ((item ((gfilter predicate generator))))
    (and (not (eof-object? item)) item)))

(define (generator-count predicate generator)
  "The number of items that satisfy the predicate."
  (fold-results 'generator-count (lambda (true? count) (if true? (+ count 1) count)) 0
                predicate generator '()))

(define (generator-any predicate generator)
  "The first true result of the predicate on an item, or #f."
  (check-procedures 'generator-any predicate generator)
  (let next ((item (generator)))
    (and (not (eof-object? item)) (or (predicate item) (next (generator))))))

(define (generator-every predicate generator)
  "#f as soon as an item fails the predicate; otherwise its last result, or #t for no items."
  (check-procedures 'generator-every predicate generator)
  (let next ((result #t))
    (and result
         (let ((item (generator)))
           (if (eof-object? item) result (next (predicate item)))))))

(define (generator-unfold generator unfold . arguments)
  "The collection of the generator's items that unfold makes, when it is called as SRFI 1's is, \
   with these further arguments."
  (check-procedures 'generator-unfold generator unfold)
  (apply unfold eof-object? (lambda (item) item) (lambda (item) (generator)) (generator) arguments))

;;; Accumulators

(define (make-accumulator combine state finish)
  "An accumulator, which replaces its state with (combine item state) for each item. Given the \
   end-of-file object, it returns (finish state)."
  (check-procedures 'make-accumulator combine finish)
  (lambda (item)
    (if (eof-object? item) (finish state) (set! state (combine item state)))))

(define (count-accumulator)
  "An accumulator of the number of items."
  (make-accumulator (lambda (item count) (+ count 1)) 0 values))

(define (sum-accumulator)
  "An accumulator of the sum of numbers."
  (make-accumulator + 0 values))

(define (product-accumulator)
  "An accumulator of the product of numbers."
  (make-accumulator * 1 values))

(define (list-accumulator)
  "An accumulator of a list of the items."
  (make-accumulator cons '() reverse))

(define (reverse-list-accumulator)
  "An accumulator of a list of the items, from the last to the first."
  (make-accumulator cons '() values))

(define (vector-accumulator)
  "An accumulator of a vector of the items."
  (make-accumulator cons '() (lambda (items) (list->vector (reverse items)))))

(define (reverse-vector-accumulator)
  "An accumulator of a vector of the items, from the last to the first."
  (make-accumulator cons '() list->vector))

(define (string-accumulator)
  "An accumulator of a string of characters."
  (make-accumulator (lambda (char chars)
                      (unless (char? char) (%wrong-type 'string-accumulator "a character" char))
                      (cons char chars))
                    '()
                    (lambda (chars) (list->string (reverse chars)))))

(define (bytevector-accumulator)
  "An accumulator of a bytevector of bytes."
  (make-accumulator (lambda (byte bytes)
                      (unless (and (exact-integer? byte) (<= 0 byte 255))
                        (%wrong-type 'bytevector-accumulator "a byte" byte))
                      (cons byte bytes))
                    '()
                    (lambda (bytes)
                      (do ((result (make-bytevector (length bytes)))
                           (index (- (length bytes) 1) (- index 1))
                           (rest bytes (cdr rest)))
                          ((null? rest) result)
                        (bytevector-u8-set! result index (car rest))))))

(define (filler store! sequence at)
  (make-accumulator (lambda (item index)
                      (store! sequence index item)
                      (+ index 1))
                    at
                    (lambda (index) sequence)))

(define (vector-accumulator! vector at)
  "An accumulator that stores the items in the vector from the index at, and returns the vector."
  (filler vector-set! vector
          (check-index 'vector-accumulator! at 0 (vector-size 'vector-accumulator! vector))))

(define (bytevector-accumulator! bytevector at)
  "An accumulator that stores bytes in the bytevector from the index at, and returns the \
   bytevector."
  (unless (bytevector? bytevector) (%wrong-type 'bytevector-accumulator! "a bytevector" bytevector))
  (filler bytevector-u8-set! bytevector
          (check-index 'bytevector-accumulator! at 0 (bytevector-length bytevector))))

;;; SRFI 95: sorts and merges lists, vectors and strings, with SRFI 132's stable merge sort. To call
;;; a key once for each element, it orders pairs of each key and its element.
(define-library (srfi 95)
  (reaches nothing)
  (export merge merge! sort sort! sorted?)
  (import (scheme base)
          (scheme case-lambda)
          (only (srfi 132) list-merge! vector-sort vector-sorted?)
          (only (foster private primitives) %wrong-type))
  (begin
    (define-syntax define-with-key
      (syntax-rules ()
        ((_ (name argument ...) (less? key) documentation body)
         (define name
           (case-lambda
             ((argument ... less?) documentation (name argument ... less? #f))
             ((argument ... less? key)
              (unless (procedure? less?) (%wrong-type 'name "a procedure to compare with" less?))
              (when (and key (not (procedure? key))) (%wrong-type 'name "a key procedure" key))
              body))))))

    (define (as-vector who sequence)
      (cond ((vector? sequence) sequence)
            ((list? sequence) (list->vector sequence))
            ((string? sequence) (string->vector sequence))
            (else (%wrong-type who "a list, a vector or a string" sequence))))

    (define (on-cars less?)
      (lambda (a b) (less? (car a) (car b))))

    (define (sorted-vector who sequence less? key)
      (let ((items (as-vector who sequence)))
        (if key
            (vector-map cdr (vector-sort (on-cars less?)
                                         (vector-map (lambda (item) (cons (key item) item)) items)))
            (vector-sort less? items))))

    (define-with-key (sorted? sequence) (less? key)
      "Whether no element of the list, vector or string is less than the one before it."
      (let ((items (as-vector 'sorted? sequence)))
        (vector-sorted? less? (if key (vector-map key items) items))))

    (define-with-key (sort sequence) (less? key)
      "A new list, vector or string of the elements, in their order or that of their keys. Equal \
       ones keep the order that they had."
      (let ((items (sorted-vector 'sort sequence less? key)))
        (cond ((vector? sequence) items)
              ((string? sequence) (vector->string items))
              (else (vector->list items)))))

    (define-with-key (sort! sequence) (less? key)
      "Like sort, but it changes the sequence and returns that. A list keeps its pairs, in order."
      (let ((items (sorted-vector 'sort! sequence less? key)))
        (cond ((vector? sequence) (vector-copy! sequence 0 items))
              ((string? sequence) (string-copy! sequence 0 (vector->string items)))
              (else (do ((rest sequence (cdr rest)) (i 0 (+ i 1))) ((null? rest))
                      (set-car! rest (vector-ref items i)))))
        sequence))

    (define (checked-list who items)
      (if (list? items) items (%wrong-type who "a list" items)))

    ;; Each entry is (key . pair), for one of the list's own pairs.
    (define (keyed-pairs key items)
      (do ((rest items (cdr rest)) (entries '() (cons (cons (key (car rest)) rest) entries)))
          ((null? rest) (reverse entries))))

    (define (link-pairs! entries)
      (do ((rest (reverse entries) (cdr rest)) (linked '() (cdar rest))) ((null? rest) linked)
        (set-cdr! (cdar rest) linked)))

    (define (splice! a b less? key)
      (if key
          (link-pairs! (list-merge! (on-cars less?) (keyed-pairs key a) (keyed-pairs key b)))
          (list-merge! less? a b)))

    (define-with-key (merge list1 list2) (less? key)
      "A new sorted list of the elements of two sorted lists. Of equal ones, list1's come first."
      (splice! (list-copy (checked-list 'merge list1)) (list-copy (checked-list 'merge list2))
               less? key))

    (define-with-key (merge! list1 list2) (less? key)
      "Like merge, but made of the two lists' own pairs."
      (splice! (checked-list 'merge! list1) (checked-list 'merge! list2) less? key))))

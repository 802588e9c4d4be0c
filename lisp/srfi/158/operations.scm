;;; Generators that draw from other generators. None draws an item before it is itself called.

;; A list of the next item of each generator, or the end-of-file object if one has ended.
(define-syntax next-of-each
  (syntax-rules ()
    ((_ sources)
     (let next ((rest sources) (items '()))
       (if (null? rest)
           (reverse items)
           (with-next (item (car rest)) (next (cdr rest) (cons item items))))))))

(define (gcons* first . more)
  "A generator of all the arguments but the last, and then of the last one's items."
  (let ((rest (cons first more)))
    (check-procedures 'gcons* (list-ref rest (length more)))
    (lambda ()
      (let ((here rest))
        (cond ((null? (cdr here)) ((car here)))
              (else (set! rest (cdr here))
                    (car here)))))))

(define (gappend . sources)
  "A generator of the items of each generator in turn."
  (apply check-procedures 'gappend sources)
  (lambda ()
    (let next ((rest sources))
      (if (null? rest)
          (eof-object)
          (let ((item ((car rest))))
            (cond ((eof-object? item)
                   (set! sources (cdr rest))
                   (next (cdr rest)))
                  (else item)))))))

(define (gflatten source)
  "A generator of the elements of the lists that the generator gives."
  (check-procedures 'gflatten source)
  (let ((pending '()))
    (lambda ()
      (let next ((items pending))
        (cond ((pair? items)
               (set! pending (cdr items))
               (car items))
              ((null? items) (with-next (items source) (next items)))
              (else (%wrong-type 'gflatten "a list from the generator" items)))))))

(define ggroup
  (case-lambda
    ((source size)
     "A generator of lists of so many items. The last list may be shorter, unless there is a \
      padding to fill it with."
     (check-procedures 'ggroup source)
     (unless (and (exact-integer? size) (> size 0))
       (%wrong-type 'ggroup "a positive exact integer" size))
     (lambda ()
       (let ((items (generator->list source size)))
         (if (null? items) (eof-object) items))))
    ((source size padding)
     (gmap (lambda (items) (append items (make-list (- size (length items)) padding)))
           (ggroup source size)))))

(define (merge-two less? left right)
  (let* ((undrawn (list 'undrawn)) (a undrawn) (b undrawn))
    (lambda ()
      (when (eq? a undrawn) (set! a (left)))
      (when (eq? b undrawn) (set! b (right)))
      (let ((first a) (second b))
        (cond ((and (not (eof-object? second)) (or (eof-object? first) (less? second first)))
               (set! b undrawn)
               second)
              (else (unless (eof-object? first) (set! a undrawn))
                    first))))))

(define (gmerge less? source . more)
  "A generator of the items of generators that are each in order, merged. Of items that are equal, \
   the leftmost generator's comes first."
  (apply check-procedures 'gmerge less? source more)
  (let ((sources (list->vector (cons source more))))
    (let merge ((start 0) (end (vector-length sources)))
      (let ((middle (quotient (+ start end) 2)))
        (if (= middle start)
            (vector-ref sources start)
            (merge-two less? (merge start middle) (merge middle end)))))))

(define (gmap procedure source . more)
  "A generator of the results of calling the procedure on the generators' items, until one ends."
  (apply check-procedures 'gmap procedure source more)
  (if (null? more)
      (lambda () (with-next (item source) (procedure item)))
      (let ((sources (cons source more)))
        (lambda ()
          (let ((items (next-of-each sources)))
            (if (eof-object? items) items (apply procedure items)))))))

(define (gcombine procedure seed source . more)
  "A generator that calls (procedure item ... seed) on the generators' items, until one ends. That \
   returns the item to give, and the next seed."
  (apply check-procedures 'gcombine procedure source more)
  (apply gmap
         (lambda items
           (let-values (((result next-seed) (apply procedure (append items (list seed)))))
             (set! seed next-seed)
             result))
         source
         more))

;;; Filters

(define (gfilter predicate source)
  "A generator of the items that satisfy the predicate."
  (check-procedures 'gfilter predicate source)
  (lambda ()
    (let next ()
      (with-next (item source) (if (predicate item) item (next))))))

(define (gremove predicate source)
  "A generator of the items that do not satisfy the predicate."
  (check-procedures 'gremove predicate source)
  (gfilter (lambda (item) (not (predicate item))) source))

(define (gstate-filter procedure seed source)
  "A generator of some of the items. (procedure item seed) returns whether to keep the item, and \
   the next seed."
  (check-procedures 'gstate-filter procedure source)
  (gfilter (lambda (item)
             (let-values (((keep? next-seed) (procedure item seed)))
               (set! seed next-seed)
               keep?))
           source))

(define gdelete
  (case-lambda
    ((unwanted source)
     "A generator of the items but those that equal the unwanted one, by equal? or by (same? \
      unwanted item)."
     (gdelete unwanted source equal?))
    ((unwanted source same?)
     (check-procedures 'gdelete source same?)
     (gfilter (lambda (item) (not (same? unwanted item))) source))))

(define gdelete-neighbor-dups
  (case-lambda
    ((source)
     "A generator of the items but those that equal the last one that it gave, by equal? or by \
      (same? earlier later)."
     (gdelete-neighbor-dups source equal?))
    ((source same?)
     (check-procedures 'gdelete-neighbor-dups source same?)
     (let ((previous (eof-object)))
       (gfilter (lambda (item)
                  (and (or (eof-object? previous) (not (same? previous item)))
                       (begin (set! previous item) #t)))
                source)))))

(define (gindex source indexes)
  "A generator of the items whose indexes the second generator gives, in increasing order."
  (check-procedures 'gindex source indexes)
  (let ((passed 0))
    (lambda ()
      (with-next (index indexes)
        (unless (and (exact-integer? index) (>= index passed))
          (%wrong-type 'gindex
                       (string-append "an index of at least " (number->string passed))
                       index))
        (let next ()
          (with-next (item source)
            (set! passed (+ passed 1))
            (if (> passed index) item (next))))))))

(define (gselect source truths)
  "A generator of the items for which the second generator's corresponding item is true."
  (check-procedures 'gselect source truths)
  (lambda ()
    (let next ()
      (with-next (item source)
        (with-next (truth truths) (if truth item (next)))))))

;;; Prefixes and suffixes

(define gtake
  (case-lambda
    ((source count)
     "A generator of the first so many items. If there are fewer it ends early, or gives the \
      padding for the rest."
     (gtake source count (eof-object)))
    ((source count padding)
     (check-procedures 'gtake source)
     (check-count 'gtake count)
     (lambda ()
       (if (> count 0)
           (let ((item (source)))
             (set! count (- count 1))
             (if (eof-object? item) padding item))
           (eof-object))))))

(define (gdrop source count)
  "A generator of the items after the first so many."
  (check-procedures 'gdrop source)
  (check-count 'gdrop count)
  (gfilter (lambda (item)
             (or (zero? count) (begin (set! count (- count 1)) #f)))
           source))

(define (gtake-while predicate source)
  "A generator of the items that come before the first that fails the predicate."
  (check-procedures 'gtake-while predicate source)
  (lambda ()
    (with-next (item source)
      (cond ((predicate item) item)
            (else (set! source eof-object)
                  (eof-object))))))

(define (gdrop-while predicate source)
  "A generator of the items from the first that fails the predicate."
  (check-procedures 'gdrop-while predicate source)
  (let ((dropping? #t))
    (gfilter (lambda (item)
               (set! dropping? (and dropping? (predicate item)))
               (not dropping?))
             source)))

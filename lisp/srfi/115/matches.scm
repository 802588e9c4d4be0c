;;; Matches, and the submatches that they hold. A field is a submatch's number or name.

;; The bounds are a vector of the start and the end of the match, and then of each submatch. Both
;; are #f for a submatch that took no part. The names are those of the regexp.
(define-record-type <regexp-match>
  (make-match string bounds names)
  regexp-match?
  (string match-string)
  (bounds match-bounds)
  (names match-names))

(define (bounds-start bounds) (vector-ref bounds 0))
(define (bounds-end bounds) (vector-ref bounds 1))

(define (checked-bounds who match)
  (unless (regexp-match? match) (%wrong-type who "a regexp match" match))
  (match-bounds match))

;; Of several submatches with the name, the first that took part, if any did.
(define (named-slot who match name)
  (let search ((names (match-names match)) (unmatched #f))
    (cond ((null? names) (or unmatched (%wrong-type who "the name of a submatch" name)))
          ((eq? (caar names) name)
           (let ((slot (* 2 (cdar names))))
             (if (vector-ref (match-bounds match) slot) slot (search (cdr names) slot))))
          (else (search (cdr names) unmatched)))))

;; Where in the bounds the field's start is.
(define (field-slot who match field)
  (let ((slots (vector-length (checked-bounds who match))))
    (cond ((symbol? field) (named-slot who match field))
          ((and (exact-integer? field) (< -1 (* 2 field) slots)) (* 2 field))
          (else (%wrong-type who
                             (string-append "a submatch's name, or a number from 0 to "
                                            (number->string (- (quotient slots 2) 1)))
                             field)))))

(define (slot-text match slot)
  (let ((start (vector-ref (match-bounds match) slot)))
    (and start
         (substring (match-string match) start (vector-ref (match-bounds match) (+ slot 1))))))

(define (regexp-match-count match)
  "The number of submatches in the pattern, whether or not they took part in the match."
  (- (quotient (vector-length (checked-bounds 'regexp-match-count match)) 2) 1))

(define (regexp-match-submatch match field)
  "The text of the submatch with that number or name, or #f if it took no part. 0 is the match."
  (slot-text match (field-slot 'regexp-match-submatch match field)))

(define (regexp-match-submatch-start match field)
  "The index at which the submatch with that number or name starts, or #f if it took no part."
  (let ((slot (field-slot 'regexp-match-submatch-start match field)))
    (vector-ref (match-bounds match) slot)))

(define (regexp-match-submatch-end match field)
  "The index at which the submatch with that number or name ends, or #f if it took no part."
  (let ((slot (field-slot 'regexp-match-submatch-end match field)))
    (vector-ref (match-bounds match) (+ slot 1))))

(define (regexp-match->list match)
  "The text of the match and then of each submatch, with #f for one that took no part."
  (do ((slot (- (vector-length (checked-bounds 'regexp-match->list match)) 2) (- slot 2))
       (texts '() (cons (slot-text match slot) texts)))
      ((< slot 0) texts)))

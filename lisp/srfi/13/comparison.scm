;;; Compares strings and their affixes, with and without regard to case.

;; The SRFI's folding is one to one, unlike R7RS's, so an index means the same before and after.
(define (fold-case char)
  (char-downcase (char-upcase char)))

(define (same-folded? a b)
  (or (eqv? a b) (eqv? (fold-case a) (fold-case b))))

(define (string-hash-ci string . options)
  "Like string-hash, but the same for strings that are string-ci=. The options are \
   [bound start end]."
  (let-string-start+end (start end) 'string-hash-ci string (options-from options 1)
    ;; The full folding makes it suit a table that compares with string-ci=? too.
    (string-hash (string-foldcase (string-map fold-case string start end)) (option options 0 0))))

;;; Prefixes and suffixes

;; How many characters agree, up to the limit, going by `step` from the indexes i and j.
(define (folded-run a i b j step limit)
  (do ((count 0 (+ count 1)) (i i (+ i step)) (j j (+ j step)))
      ((or (= count limit) (not (same-folded? (string-ref a i) (string-ref b j)))) count)))

(define (folded-prefix-length a b start1 end1 start2 end2)
  (folded-run a start1 b start2 1 (min (- end1 start1) (- end2 start2))))

(define (folded-suffix-length a b start1 end1 start2 end2)
  (folded-run a (- end1 1) b (- end2 1) -1 (min (- end1 start1) (- end2 start2))))

(define (affix-length who measure a b ranges)
  (with-two-ranges who ranges ((start1 end1 a) (start2 end2 b))
    (measure a b start1 end1 start2 end2)))

(define (affix? who measure affix string ranges)
  (with-two-ranges who ranges ((start1 end1 affix) (start2 end2 string))
    (= (measure affix string start1 end1 start2 end2) (- end1 start1))))

(define (string-prefix-length-ci string1 string2 . ranges)
  "The length of the longest prefix that the two share, whatever its case."
  (affix-length 'string-prefix-length-ci folded-prefix-length string1 string2 ranges))

(define (string-suffix-length-ci string1 string2 . ranges)
  "The length of the longest suffix that the two share, whatever its case."
  (affix-length 'string-suffix-length-ci folded-suffix-length string1 string2 ranges))

(define (string-prefix-ci? prefix string . ranges)
  "Whether the string begins with the prefix, whatever its case."
  (affix? 'string-prefix-ci? folded-prefix-length prefix string ranges))

(define (string-suffix-ci? suffix string . ranges)
  "Whether the string ends with the suffix, whatever its case."
  (affix? 'string-suffix-ci? folded-suffix-length suffix string ranges))

;;; Order

;; Two values: a number that is less than, equal to or more than 0, as a is to b; and the index in a
;; at which they first differ.
(define (mismatch who folds? a b ranges)
  (define (code-at string index end)
    (cond ((= index end) -1)
          (folds? (char->integer (fold-case (string-ref string index))))
          (else (char->integer (string-ref string index)))))
  (with-two-ranges who ranges ((start1 end1 a) (start2 end2 b))
    (let ((shared ((if folds? folded-prefix-length string-prefix-length)
                   a b start1 end1 start2 end2)))
      (values (- (code-at a (+ start1 shared) end1) (code-at b (+ start2 shared) end2))
              (+ start1 shared)))))

(define (compare who folds? a b if-less if-equal if-greater ranges)
  (let-values (((difference index) (mismatch who folds? a b ranges)))
    ((cond ((negative? difference) if-less) ((zero? difference) if-equal) (else if-greater))
     index)))

(define (string-compare string1 string2 if-less if-equal if-greater . ranges)
  "Calls one of the three procedures, by the order of the strings, on the index in string1 at \
   which they first differ."
  (compare 'string-compare #f string1 string2 if-less if-equal if-greater ranges))

(define (string-compare-ci string1 string2 if-less if-equal if-greater . ranges)
  "Like string-compare, but it ignores case."
  (compare 'string-compare-ci #t string1 string2 if-less if-equal if-greater ranges))

(define (differ? a b)
  (not (= a b)))

(define (related? who folds? relation a b ranges)
  (let-values (((difference index) (mismatch who folds? a b ranges)))
    (relation difference 0)))

(define-syntax define-relations
  (syntax-rules ()
    ((_ folds? (name relation documentation) ...)
     (begin (define (name string1 string2 . ranges)
              documentation
              (related? 'name folds? relation string1 string2 ranges))
            ...))))

(define-relations #f
  (string= = "Whether the two are the same.")
  (string<> differ? "Whether the two differ.")
  (string< < "Whether string1 comes before string2.")
  (string> > "Whether string1 comes after string2.")
  (string<= <= "Whether string1 does not come after string2.")
  (string>= >= "Whether string1 does not come before string2."))

(define-relations #t
  (string-ci= = "Whether the two are the same, case apart.")
  (string-ci<> differ? "Whether the two differ, case apart.")
  (string-ci< < "Whether string1 comes before string2, case apart.")
  (string-ci> > "Whether string1 comes after string2, case apart.")
  (string-ci<= <= "Whether string1 does not come after string2, case apart.")
  (string-ci>= >= "Whether string1 does not come before string2, case apart."))

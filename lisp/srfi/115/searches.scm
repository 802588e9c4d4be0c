;;; The procedures that match a regexp against a string, once or repeatedly.

(define (first-or options default)
  (if (pair? options) (car options) default))

(define (all-but-first options)
  (if (pair? options) (cdr options) '()))

;; Compiles `re` if need be, and checks the range, whose end may be #f. It is a macro so that an
;; error names the procedure that the user called.
(define-syntax with-search
  (syntax-rules ()
    ((_ who (re start end) (string range) body ...)
     (let* ((re (as-regexp re))
            (start (first-or range 0))
            (given-end (first-or (all-but-first range) #f))
            (end (if given-end (%string-end string start given-end) (%string-end string start))))
       (check-no-more 'who (all-but-first (all-but-first range)))
       body ...))))

(define (check-no-more who extras)
  (when (pair? extras) (%wrong-type who "no more arguments" (car extras))))

;;; One match

(define (find-match re whole? string start end)
  (let ((bounds (%run-regexp (regexp-program re) whole? #t string start end)))
    (and bounds (make-match string bounds (regexp-names re)))))

(define (regexp-matches re string . range)
  "The match of the regexp or SRE with the whole string, or from [start end]; or #f."
  (with-search regexp-matches (re start end) (string range)
    (find-match re #t string start end)))

(define (regexp-matches? re string . range)
  "Whether the regexp or SRE matches the whole string, or all from [start end]."
  (with-search regexp-matches? (re start end) (string range)
    (vector? (%run-regexp (regexp-program re) #t #f string start end))))

(define (regexp-search re string . range)
  "The leftmost match of the regexp or SRE in the string, or within [start end]; or #f."
  (with-search regexp-search (re start end) (string range)
    (find-match re #f string start end)))

;;; Every match

;; Calls (kons from bounds seed) for each match that `counts?`, where `from` is the end of the one
;; before; and then (finish from seed).
(define (fold-bounds re submatches? counts? string start end kons seed finish)
  (let walk ((resume start) (batch '()) (from start) (seed seed))
    (cond ((pair? batch)
           (let ((bounds (car batch)))
             (if (counts? bounds)
                 (walk resume (cdr batch) (bounds-end bounds) (kons from bounds seed))
                 (walk resume (cdr batch) from seed))))
          (resume
           (let ((found (%run-regexp (regexp-program re) resume submatches? string start end)))
             (walk (car found) (cdr found) from seed)))
          (else (finish from seed)))))

(define (any-bounds? bounds) #t)

(define (regexp-fold re kons knil string . options)
  "Calls (kons from match string seed) for each match, where from is the end of the match before,
and the seed starts as knil. With [finish start end], the result is (finish from #f string seed)."
  (let ((finish (first-or options (lambda (from match string seed) seed)))
        (range (all-but-first options)))
    (unless (procedure? kons) (%wrong-type 'regexp-fold "a procedure" kons))
    (unless (procedure? finish) (%wrong-type 'regexp-fold "a procedure" finish))
    (with-search regexp-fold (re start end) (string range)
      (fold-bounds re #t any-bounds? string start end
                   (lambda (from bounds seed)
                     (kons from (make-match string bounds (regexp-names re)) string seed))
                   knil
                   (lambda (from seed) (finish from #f string seed))))))

;; A list of the matches that are not empty, of the gaps around them, or of both. With both, an
;; empty gap after the last match is left out.
(define (cut-up re string start end gaps? matches?)
  (fold-bounds re #f (lambda (bounds) (< (bounds-start bounds) (bounds-end bounds)))
               string start end
               (lambda (from bounds pieces)
                 (let* ((at (bounds-start bounds))
                        (pieces (if gaps? (cons (substring string from at) pieces) pieces)))
                   (if matches? (cons (substring string at (bounds-end bounds)) pieces) pieces)))
               '()
               (lambda (from pieces)
                 (reverse (if (and gaps? (not (and matches? (= from end) (pair? pieces))))
                              (cons (substring string from end) pieces)
                              pieces)))))

(define (regexp-extract re string . range)
  "A list of the text of each match that is not empty, in the string or within [start end]."
  (with-search regexp-extract (re start end) (string range)
    (cut-up re string start end #f #t)))

(define (regexp-split re string . range)
  "A list of the texts around the matches that are not empty, in the string or within [start end]."
  (with-search regexp-split (re start end) (string range)
    (cut-up re string start end #t #f)))

(define (regexp-partition re string . range)
  "A list of unmatched and matched texts in turn, which make up the string or its [start end]."
  (with-search regexp-partition (re start end) (string range)
    (cut-up re string start end #t #t)))

;;; Replacing

;; A substitution, as a list of its items.
(define (substitution-items who subst)
  (let ((items (if (list? subst) subst (list subst))))
    (for-each (lambda (item)
                (unless (or (string? item) (symbol? item) (exact-integer? item) (procedure? item))
                  (%wrong-type who "a string, a submatch or a procedure to substitute" item)))
              items)
    items))

(define (item-text who item match start end)
  (let ((string (match-string match)) (bounds (match-bounds match)))
    (cond ((string? item) item)
          ((eq? item 'pre) (substring string start (bounds-start bounds)))
          ((eq? item 'post) (substring string (bounds-end bounds) end))
          ((procedure? item)
           (let ((text (item match)))
             (if (string? text) text (%wrong-type who "a string from the procedure" text))))
          (else (or (slot-text match (field-slot who match item)) "")))))

;; Writes the text from `from` up to the match, and then its replacement. Returns the port.
(define (write-replacement who items match start end from out)
  (write-string (match-string match) out from (bounds-start (match-bounds match)))
  (for-each (lambda (item) (write-string (item-text who item match start end) out)) items)
  out)

(define (finish-with-rest out string from end)
  (write-string string out from end)
  (get-output-string out))

(define (nth-match re string start end count)
  (if (zero? count)
      (find-match re #f string start end)
      (call/cc
       (lambda (return)
         (fold-bounds re #t any-bounds? string start end
                      (lambda (from bounds passed)
                        (if (= passed count)
                            (return (make-match string bounds (regexp-names re)))
                            (+ passed 1)))
                      0
                      (lambda (from passed) #f))))))

(define (regexp-replace re string subst . options)
  "A new string in which subst replaces the first match. It is a string, a submatch's number or
name, pre, post, a procedure of the match, or a list of those. With [start end count], the result
has only that range, and count matches are passed over first."
  (let* ((items (substitution-items 'regexp-replace subst))
         (range (list (first-or options 0) (first-or (all-but-first options) #f)))
         (after-range (all-but-first (all-but-first options)))
         (count (first-or after-range 0)))
    (unless (and (exact-integer? count) (>= count 0))
      (%wrong-type 'regexp-replace "a count of matches" count))
    (check-no-more 'regexp-replace (all-but-first after-range))
    (with-search regexp-replace (re start end) (string range)
      (let ((match (nth-match re string start end count)))
        (if match
            (finish-with-rest (write-replacement 'regexp-replace items match start end start
                                                 (open-output-string))
                              string (bounds-end (match-bounds match)) end)
            (substring string start end))))))

(define (regexp-replace-all re string subst . range)
  "A new string in which subst, as for regexp-replace, replaces every match. With [start end], the
result has only that range."
  (let ((items (substitution-items 'regexp-replace-all subst)))
    (with-search regexp-replace-all (re start end) (string range)
      (fold-bounds re (not (string? subst)) any-bounds? string start end
                   (lambda (from bounds out)
                     (write-replacement 'regexp-replace-all items
                                        (make-match string bounds (regexp-names re))
                                        start end from out))
                   (open-output-string)
                   (lambda (from out) (finish-with-rest out string from end))))))

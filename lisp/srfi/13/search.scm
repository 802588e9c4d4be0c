;;; Knuth, Morris and Pratt's search, and the splitting of a string into tokens.

(define (kmp-step pattern restarts char matched same? pattern-start)
  "How many characters of the pattern are matched after char, if that many were before it."
  (if (same? char (string-ref pattern (+ pattern-start matched)))
      (+ matched 1)
      (let ((fewer (vector-ref restarts matched)))
        ;; Each restart must go back, or a bad vector would make this loop for ever.
        (cond ((eqv? fewer -1) 0)
              ((and (exact-integer? fewer) (< -1 fewer matched))
               (kmp-step pattern restarts char fewer same? pattern-start))
              (else (%wrong-type 'kmp-step "a restart vector" restarts))))))

(define (make-kmp-restart-vector pattern . options)
  "A vector of how much of the pattern is still matched after a mismatch at each index, or -1 if \
   the character cannot begin a match either. The options are [same? start end]."
  (let-string-start+end (start end) 'make-kmp-restart-vector pattern (options-from options 1)
    (let ((same? (option options 0 char=?))
          (restarts (make-vector (- end start) -1)))
      ;; The border is the longest proper suffix of the first i characters that is a prefix too.
      (let fill ((i 1) (border 0))
        (when (< i (vector-length restarts))
          (let ((char (string-ref pattern (+ start i))))
            (unless (and (= border 0) (same? char (string-ref pattern start)))
              (vector-set! restarts i border))
            (fill (+ i 1) (kmp-step pattern restarts char border same? start)))))
      restarts)))

(define (string-kmp-partial-search pattern restarts string matched . options)
  "Goes on with a search that has matched that many characters. It gives the negated end of a \
   match, or else how many are matched at the string's end. The options are \
   [same? pattern-start start end]."
  (define who 'string-kmp-partial-search)
  (unless (vector? restarts) (%wrong-type who "a restart vector" restarts))
  (let-string-start+end (start end) who string (options-from options 2)
    (let ((same? (option options 0 char=?))
          (pattern-start (option options 1 0))
          (size (vector-length restarts)))
      (let search ((i start) (matched (check-index who matched 0 size)))
        (cond ((= matched size) (- i))
              ((= i end) matched)
              (else (search (+ i 1)
                            (kmp-step pattern restarts (string-ref string i) matched same?
                                      pattern-start))))))))

(define (string-contains-ci string pattern . ranges)
  "The index of the first place where the pattern occurs in the string, whatever its case; or #f."
  (with-two-ranges 'string-contains-ci ranges ((start end string) (from to pattern))
    (cond ((= from to) start)
          ((> (- to from) (- end start)) #f)
          (else
           (let* ((restarts (make-kmp-restart-vector pattern same-folded? from to))
                  (outcome (string-kmp-partial-search pattern restarts string 0 same-folded? from
                                                      start end)))
             (and (negative? outcome) (- (- outcome) (- to from))))))))

(define (string-tokenize string . options)
  "A list of the longest runs of characters that are in a set, char-set:graphic by default. The \
   options are [set start end]."
  (let-string-start+end (start end) 'string-tokenize string (options-from options 1)
    (let ((set (option options 0 char-set:graphic)))
      (let gather ((start start) (tokens '()))
        (let ((first (string-index string set start end)))
          (if first
              (let ((stop (or (string-skip string set (+ first 1) end) end)))
                (gather stop (cons (string-copy string first stop) tokens)))
              (reverse tokens)))))))
